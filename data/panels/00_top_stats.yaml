id: 0
alias: topstats
role: dispatches
title: Top Stats
tables: []

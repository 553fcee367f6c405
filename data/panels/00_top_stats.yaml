id: 0
alias: topstats
title: Top Stats
tables: []

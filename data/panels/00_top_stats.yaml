# This block lists the dispatches with their sizes and times.
id: 0
alias: topstats
role: dispatches
title: Top Stats
tables: []

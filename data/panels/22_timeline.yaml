id: 22
alias: timeline
title: Timeline
tables: []

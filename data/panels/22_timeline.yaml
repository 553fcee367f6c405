id: 22
alias: timeline
role: timeline
title: Timeline
tables: []

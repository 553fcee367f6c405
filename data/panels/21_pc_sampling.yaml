id: 21
alias: pc_sampling
title: PC Sampling
tables: []

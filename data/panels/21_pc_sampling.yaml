# This block shows the instructions at which waves were sampled.
id: 21
alias: pc_sampling
role: pc_samples
title: PC Sampling
tables: []

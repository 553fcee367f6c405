# This block shows how busy the GPU was between kernels, and why it idled.
id: 22
alias: timeline
role: timeline
title: Timeline
tables: []

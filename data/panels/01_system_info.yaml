# This block describes the GPU and the host.
id: 1
alias: sysinfo
role: system
title: System Info
tables: []

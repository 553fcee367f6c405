id: 1
alias: sysinfo
role: system
title: System Info
tables: []

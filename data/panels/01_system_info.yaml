id: 1
alias: sysinfo
title: System Info
tables: []

# This block shows how busy the command processor was.
id: 5
alias: cpc
title: Command Processor (CPC/CPF)
units: [CPC, CPF]
tables:
  - id: 1
    title: Command processor fetcher (CPF)
    rows:
      - cpf.utilization
      - cpf.stall_share
      - cpf.l2_utilization
      - cpf.l2_stall_share
      - cpf.translation_stall_share
  - id: 2
    title: Command processor packet processor (CPC)
    rows:
      - cpc.sync_full_share
      - cpc.cane_stall_share
      - cpc.send_share
      - cpc.utilization
      - cpc.stall_share
      - cpc.decode_share
      - cpc.dispatch_share
      - cpc.l2_utilization
      - cpc.translation_stall_share
      - cpc.translation_utilization

# These metrics describe the command processor. Its fetcher (CPF) reads packets from the queues, and
# its packet processor (CPC) turns them into workgroups.

cpf.utilization:
  name: CPF Utilization
  unit: "%"
  about: Share of time in which the packet fetcher had work.
  formula:
    cdna: 100 * CPF_CPF_STAT_BUSY / (CPF_CPF_STAT_BUSY + CPF_CPF_STAT_IDLE)

cpf.stall_share:
  name: CPF Stall
  unit: "%"
  about: Share of the fetcher's busy time in which it made no progress.
  formula:
    cdna: 100 * CPF_CPF_STAT_STALL / CPF_CPF_STAT_BUSY

cpf.l2_utilization:
  name: CPF-L2 Utilization
  unit: "%"
  about: Share of time in which the fetcher's link to the L2 was in use.
  formula:
    cdna: 100 * CPF_CPF_TCIU_BUSY / (CPF_CPF_TCIU_BUSY + CPF_CPF_TCIU_IDLE)

cpf.l2_stall_share:
  name: CPF-L2 Stall
  unit: "%"
  about: Share of the busy time of the fetcher's L2 link in which it was held up.
  formula:
    cdna: 100 * CPF_CPF_TCIU_STALL / CPF_CPF_TCIU_BUSY

cpf.translation_stall_share:
  name: CPF-UTCL1 Stall
  unit: "%"
  about: Share of the fetcher's busy time spent waiting for address translation.
  formula:
    cdna: 100 * CPF_CMP_UTCL1_STALL_ON_TRANSLATION / CPF_CPF_STAT_BUSY

cpc.sync_full_share:
  name: CPC SYNC FIFO Full Rate
  unit: "%"
  about: Share of the synchronization queue's busy time in which it had no room.
  formula:
    cdna4: 100 * CPC_SYNC_FIFO_FULL / CPC_SYNC_WRREQ_FIFO_BUSY

cpc.cane_stall_share:
  name: CPC CANE Stall Rate
  unit: "%"
  about: Share of the busy time of the packet processor's CANE bus in which it was held up.
  formula:
    cdna4: 100 * CPC_CANE_STALL / CPC_CANE_BUSY

cpc.send_share:
  name: CPC ADC Utilization
  unit: "%"
  about: Workgroups sent out per hundred busy cycles of the dispatch controller.
  formula:
    cdna4: 100 * CPC_TG_SEND / CPC_GD_BUSY

cpc.utilization:
  name: CPC Utilization
  unit: "%"
  about: Share of time in which the packet processor had work.
  formula:
    cdna: 100 * CPC_CPC_STAT_BUSY / (CPC_CPC_STAT_BUSY + CPC_CPC_STAT_IDLE)

cpc.stall_share:
  name: CPC Stall Rate
  unit: "%"
  about: Share of the packet processor's busy time in which it made no progress.
  formula:
    cdna: 100 * CPC_CPC_STAT_STALL / CPC_CPC_STAT_BUSY

cpc.decode_share:
  name: CPC Packet Decoding Utilization
  unit: "%"
  about: Share of the packet processor's busy time spent decoding.
  formula:
    cdna: 100 * CPC_ME1_BUSY_FOR_PACKET_DECODE / CPC_CPC_STAT_BUSY

cpc.dispatch_share:
  name: CPC-Workgroup Manager Utilization
  unit: "%"
  about: >-
    Share of the packet processor's busy time spent handing workgroups to the workgroup managers.
  formula:
    cdna: 100 * CPC_ME1_DC0_SPI_BUSY / CPC_CPC_STAT_BUSY

cpc.l2_utilization:
  name: CPC-L2 Utilization
  unit: "%"
  about: Share of time in which the packet processor's link to the L2 was in use.
  formula:
    cdna: 100 * CPC_CPC_TCIU_BUSY / (CPC_CPC_TCIU_BUSY + CPC_CPC_TCIU_IDLE)

cpc.translation_stall_share:
  name: CPC-UTCL1 Stall
  unit: "%"
  about: Share of the packet processor's busy time spent waiting for address translation.
  formula:
    cdna: 100 * CPC_UTCL1_STALL_ON_TRANSLATION / CPC_CPC_STAT_BUSY

cpc.translation_utilization:
  name: CPC-UTCL2 Utilization
  unit: "%"
  about: >-
    Share of time in which the packet processor's link to the second-level translation cache was in
    use.
  formula:
    cdna: 100 * CPC_CPC_UTCL2IU_BUSY / (CPC_CPC_UTCL2IU_BUSY + CPC_CPC_UTCL2IU_IDLE)

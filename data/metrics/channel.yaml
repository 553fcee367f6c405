# These metrics describe one L2 channel. Addresses are interleaved over the channels, so all should
# be about equally busy.

channel.hit_rate:
  name: L2 Cache Hit Rate
  unit: "%"
  about: Share of the channel's requests that found their line.
  formula:
    cdna: 100 * TCC_HIT[] / (TCC_HIT[] + TCC_MISS[])

channel.requests:
  name: L2 Requests
  unit: requests
  kind: count
  about: Requests of all kinds to the channel.
  formula:
    cdna: TCC_REQ[]

channel.reads:
  name: L2 Read
  unit: requests
  kind: count
  about: Read requests to the channel.
  formula:
    cdna: TCC_READ[]

channel.writes:
  name: L2 Write
  unit: requests
  kind: count
  about: Write requests to the channel.
  formula:
    cdna: TCC_WRITE[]

channel.atomics:
  name: L2 Atomic
  unit: requests
  kind: count
  about: Atomic requests to the channel.
  formula:
    cdna: TCC_ATOMIC[]

channel.fabric_reads:
  name: L2-Fabric Read
  unit: requests
  kind: count
  about: Reads that the channel sent to memory.
  formula:
    cdna: TCC_EA0_RDREQ[]

channel.fabric_read_latency:
  name: L2-Fabric Read Latency
  unit: cycles
  about: Mean time for memory to answer one of the channel's reads.
  formula:
    cdna: TCC_EA0_RDREQ_LEVEL[] / channel.fabric_reads

channel.fabric_writes:
  name: L2-Fabric Write and Atomic
  unit: requests
  kind: count
  about: Writes and atomics that the channel sent to memory.
  formula:
    cdna: TCC_EA0_WRREQ[]

channel.fabric_write_latency:
  name: L2-Fabric Write and Atomic Latency
  unit: cycles
  about: Mean time for memory to answer one of the channel's writes.
  formula:
    cdna: TCC_EA0_WRREQ_LEVEL[] / channel.fabric_writes

channel.fabric_atomics:
  name: L2-Fabric Atomic
  unit: requests
  kind: count
  about: Atomics that the channel sent to memory.
  formula:
    cdna: TCC_EA0_ATOMIC[]

channel.fabric_atomic_latency:
  name: L2-Fabric Atomic Latency
  unit: cycles
  about: Mean time for memory to answer one of the channel's atomics.
  formula:
    cdna: TCC_EA0_ATOMIC_LEVEL[] / channel.fabric_atomics

channel.fabric_requests:
  name: L2-Fabric Requests
  unit: requests
  kind: count
  about: Requests of all kinds that the channel sent to memory.
  formula: channel.fabric_reads + channel.fabric_writes

channel.fabric_reads_128b:
  name: L2-Fabric Read (128B)
  unit: requests
  kind: count
  about: Reads of 128 bytes that the channel sent to memory.
  caveat: Chips before MI300 read at most 64 bytes at a time.
  formula:
    cdna: TCC_BUBBLE[]
    cdna4: TCC_EA0_RDREQ_128B[]

channel.pcie_read_stall_cycles:
  name: L2-Fabric Read Stall (PCIe)
  unit: cycles
  kind: count
  about: Cycles in which PCIe would take no more of the channel's reads.
  formula:
    cdna4: TCC_EA0_RDREQ_IO_CREDIT_STALL[]

channel.link_read_stall_cycles:
  name: L2-Fabric Read Stall (Infinity Fabric™)
  unit: cycles
  kind: count
  about: >-
    Cycles in which the links to other GPUs or the CPU would take no more of the channel's reads.
  formula:
    cdna4: TCC_EA0_RDREQ_GMI_CREDIT_STALL[]

channel.dram_read_stall_cycles:
  name: L2-Fabric Read Stall (HBM)
  unit: cycles
  kind: count
  about: Cycles in which local memory would take no more of the channel's reads.
  formula:
    cdna4: TCC_EA0_RDREQ_DRAM_CREDIT_STALL[]

channel.pcie_write_stall_cycles:
  name: L2-Fabric Write Stall (PCIe)
  unit: cycles
  kind: count
  about: Cycles in which PCIe would take no more of the channel's writes.
  formula:
    cdna4: TCC_EA0_WRREQ_IO_CREDIT_STALL[]

channel.link_write_stall_cycles:
  name: L2-Fabric Write Stall (Infinity Fabric™)
  unit: cycles
  kind: count
  about: >-
    Cycles in which the links to other GPUs or the CPU would take no more of the channel's writes.
  formula:
    cdna4: TCC_EA0_WRREQ_GMI_CREDIT_STALL[]

channel.dram_write_stall_cycles:
  name: L2-Fabric Write Stall (HBM)
  unit: cycles
  kind: count
  about: Cycles in which local memory would take no more of the channel's writes.
  formula:
    cdna4: TCC_EA0_WRREQ_DRAM_CREDIT_STALL[]

channel.write_limit_cycles:
  name: L2-Fabric Write Starve
  unit: cycles
  kind: count
  about: Cycles that the channel spent at its limit of writes in flight.
  formula:
    cdna: TCC_TOO_MANY_EA_WRREQS_STALL[]

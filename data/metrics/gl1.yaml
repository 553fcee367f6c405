# These metrics describe the cache between the vector L1 and the L2 of a Radeon GPU. Each shader
# array has one.

gl1.requests:
  name: GL1 Requests
  unit: requests
  kind: count
  about: Requests to the GL1 cache.
  formula:
    rdna35: GL1C_REQ

gl1.reads:
  name: GL1 Read Req
  unit: requests
  kind: count
  about: Read requests to the GL1 cache.
  formula:
    rdna35: GL1C_REQ_READ

gl1.writes:
  name: GL1 Write Req
  unit: requests
  kind: count
  about: Write requests to the GL1 cache, which passes them all on.
  formula:
    rdna35: GL1C_REQ_WRITE

gl1.hit_rate:
  name: GL1 Cache Hit Rate
  unit: "%"
  about: Share of requests that the GL1 cache served itself.
  formula:
    rdna35: 100 * (gl1.requests - GL1C_REQ_MISS) / gl1.requests
  peak: 100

gl1.utilization:
  name: GL1 Utilization
  unit: "%"
  about: Share of time in which the GL1 cache had work.
  formula:
    rdna35: 100 * GL1C_BUSY / GL1C_CYCLE

gl1.l2_read_bytes:
  name: GL1-L2 Read Bytes
  unit: bytes
  kind: count
  about: Bytes read from the L2.
  formula:
    rdna35: 32 * GL1C_GL2_REQ_READ_32B + 64 * GL1C_GL2_REQ_READ_64B + 128 * GL1C_GL2_REQ_READ_128B

gl1.l2_write_bytes:
  name: GL1-L2 Write Bytes
  unit: bytes
  kind: count
  about: Bytes written to the L2.
  formula:
    rdna35: 32 * GL1C_GL2_REQ_WRITE_32B + 64 * GL1C_GL2_REQ_WRITE_64B

gl1.l2_read_latency:
  name: GL1-L2 Read Latency
  unit: cycles
  about: Mean time for the L2 to answer a read.
  formula:
    rdna35: GL1C_GL2_REQ_READ_LATENCY / GL1C_GL2_REQ_READ

gl1.l2_write_latency:
  name: GL1-L2 Write Latency
  unit: cycles
  about: Mean time for the L2 to acknowledge a write.
  formula:
    rdna35: GL1C_GL2_REQ_WRITE_LATENCY / GL1C_GL2_REQ_WRITE

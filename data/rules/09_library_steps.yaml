# These steps are for kernels of libraries, whose callers control only shapes, layouts, types,
# fusion and tuning.
for: callers

# Whoever instantiates CUTLASS or Composable Kernel chooses the tiles, and so counts as the author.
libraries: [Cijk_*, Custom_Cijk_*, "*rocblas*", "*rocprim::*", "*rocfft*", "*[Mm][Ii][Oo]pen*",
            igemm_*_gtc*, __amd_rocclr_*, "*aiter::*", _ZN5aiter*, "fmha_cutlass[FB]*", fmha_v2_*,
            nvjet_*, "*sm[0-9]*_xmma_*", "*<cutlass_[0-9]*", "cutlass_[0-9]*", "*cublas*",
            "ampere_*[0-9]x[0-9]*", "turing_*[0-9]x[0-9]*", "volta_*[0-9]x[0-9]*", "*cudnn*",
            "*gemv2[NT]_kernel*", "*gemvNSP_kernel*", "*gemvx::*", "*splitKreduce_kernel*",
            "*cub::*", "*thrust::*", "*at::native::*", "*elementwise_kernel_with_index",
            "*::softmax_warp_*ward", "*nhwcAddPaddingKernel*",
            "*pytorch_flash::*", "triton_[pr][oe][idr]_fused*", "*[nr]ccl*Kernel*"]

rules:
  - name: library.layout
    # Where memory is the limit and moves only what is asked for, the layout costs nothing.
    when: >-
      access.strided and matrix.used == 0 and launch.rest > 70 and load.vector < units.busiest
      and first(top.memory == 0 or memory.useful_part < 0.7, 1)
    remedy: Pass it contiguous tensors, by producing them in the layout that it reads.
    evidence: It needs {1 / access.needed} times the accesses that contiguous data would.
    leaves: {l2: access.needed, l1: access.needed, waiting: 0.2 + 0.8 * access.needed}
    relieves: [memory, l2, l1, vector]
    check: l1.l2_requests_per_instruction falls from {l1.l2_requests_per_instruction}

  - name: library.shape
    # A grid that fills the GPU many times over has work enough.
    when: >-
      cus.filled < 80 and first(cus.workgroups_each < 8, 1) and launch.rest > 80
      and units.pressure < 70
    remedy: Give it more work in each call, by batching, or choose sizes whose tiles fill the GPU.
    evidence:
      amd: Only {cus.filled:%} of the CUs are busy[, with {launch.workgroups:workgroup}].
      nvidia: Only {cus.filled:%} of the SMs are busy[, with {launch.workgroups:block}].
    leaves: {waiting: cus.filled / 100}
    saves: 100
    check: cu.utilization rises[ from {cus.as_counted:%}]

  - name: library.types
    when: matrix.by_hand and load.vector >= 40
    remedy:
      amd: Pass it BF16 or FP16, if that is exact enough, so that it uses the matrix cores.
      nvidia: >-
        Allow TF32, or pass it BF16 or FP16, if that is exact enough, so that it uses the tensor
        cores.
    evidence: It does {vector.flops_rate} on the vector ALUs.
    leaves: {vector: 0.15, lds: 0.2, l1: 0.2, waiting: 0.2}
    relieves: [vector, lds, l1, l2, memory]
    check: matrix.utilization rises from 0%

  - name: library.tuning
    when: >-
      load.matrix >= 10 and load.matrix < 0.95 * matrix.attainable and load.memory < 60
      and kernel.short == 0
    remedy:
      amd: >-
        Let the library time its other kernels for this shape, as PYTORCH_TUNABLEOP_ENABLED=1 does,
        and pad the sizes to multiples of 256.
      nvidia: >-
        Let the library time its other kernels for this shape, as torch.compile's max-autotune does,
        and pad the sizes to multiples of 128.
    evidence:
      amd: The matrix cores are only {load.matrix:%} busy.
      nvidia: The tensor cores are only {load.matrix:%} busy.
    leaves: {l2: 0.85, lds: 0.85, waiting: 0.85}
    relieves: [memory, l2, l1, lds, vector]
    check: matrix.utilization rises[ from {matrix.utilization * cycles.as_counted:%}]

  - name: library.fusion
    general: true
    when: >-
      (units.known or units.clear) and first(load.matrix < 60, 1) and launch.rest > 90
      and (top.memory == 0 or units.pressure < 60)
    remedy: >-
      Fuse it with the operations around it, as torch.compile does, or write one kernel for them
      all.
    evidence: It is a library's kernel, so its code is not yours to change.
    check: the run has fewer dispatches and less time in all

# This file describes the operators of frameworks: their families, the work that follows from their
# shapes, and what a caller can do about them.

# A marker range is a step if its name, in lower case, matches one of these.
step_markers: ["profilerstep#*", step, "step[![:alpha:]_]*", "step_[0-9]*", train_step,
               training_step, iteration, "iteration[![:alpha:]]*", "iter[ _#][0-9]*"]

pytorch_kernels: ["*at::native::*", "_ZN2at6native*", "triton_[pr][oe][idr]_fused*"]

# A kernel is of the first family that matches a module around its operator, the operator, or the
# kernel's own name. The last family takes the rest.
#
# `attainable` is the percentage of the peak arithmetic rate that a well-tuned library reaches. Like
# `attainable_bandwidth`, it is a rule of thumb, set low so that gains are not overstated.
attainable_bandwidth: 70
families:
  - name: communication
    label: communication
    collectives: true
  - name: optimizer
    label: optimiser
    modules: ["Optimizer.step*"]
    operators: ["aten::_fused_adam*", "aten::_fused_sgd*"]
    kernels: ["*multi_tensor_apply*[Aa]dam*", "*multi_tensor_apply*PointwiseOp*",
              "*multi_tensor_apply*Lerp*", "*multi_tensor_apply*Sgd*"]
  - name: attention
    label: attention
    operators: ["*attention*", "*attn*", "*fmha*"]
    kernels: ["*[Aa]ttention*", "*attn*", "*[Ff]mha*", "*flash_fwd*", "*flash_bwd*", "*_sdpa_*",
              "bwd_kernel_fuse*", "bwd_kernel_d[kq]*"]
    attainable: 25
    remedy:
      amd: >-
        Try another attention backend, such as CK's or AITER's flash attention, with the tensors in
        the layout that it reads.
      nvidia: >-
        Try another attention backend, such as cuDNN's or FlashAttention-3, with the tensors in the
        layout that it reads.
  - name: convolution
    label: convolution
    operators: ["aten::*convolution*", "aten::*conv_depthwise*", "aten::*conv[123]d*"]
    kernels: ["*_[fdw]prop_*", "*_[dw]grad*", "*convolve*", "*winograd*", "igemm_*_gtc*",
              "*naive_conv_*", "*grouped_conv*", "miopenSp3AsmConv*"]
    attainable: 35
    remedy: >-
      Let the library search for its best kernel with torch.backends.cudnn.benchmark = True, and
      keep tensors in the channels_last layout.
  - name: gemm
    label: GEMM
    operators: [aten::mm, aten::addmm, aten::bmm, aten::baddbmm, aten::_addmm_activation,
                "aten::_scaled_*mm*", aten::_grouped_mm, aten::_int_mm, aten::addmv_, aten::addmv]
    kernels: ["*Cijk_*", "nvjet_*", "*[Gg]emm*", "*gemv*", "*splitKreduce_kernel*", "triton_tem_*mm*",
              "*matmul*", "*wvSplitK*"]
    attainable: 50
    remedy:
      amd: >-
        Let PyTorch search for the best kernel with PYTORCH_TUNABLEOP_ENABLED=1, and make each size
        a multiple of 64.
      nvidia: >-
        Make each size a multiple of 64, or let torch.compile(mode="max-autotune") search for the
        best kernel.
  - name: indexing
    label: indexing
    operators: ["aten::*index*", "aten::*gather*", "aten::*scatter*", "aten::*embedding*"]
    kernels: ["*index_elementwise_kernel*", "*indexSelect*", "*gather_kernel*", "*scatter_gather*"]
  - name: reduction
    label: reduction
    operators: ["aten::*_norm*", "aten::*softmax*", "aten::*pool*"]
    kernels: ["*reduce_kernel*", "*[Ss]oft[Mm]ax*", "*[Nn]orm[!a]*", "*bn_[fb]w_*", "*GammaBeta*",
              "triton_red_*", "triton_per_*"]
  - name: elementwise
    label: elementwise
    kernels: ["*elementwise_kernel*", "*CatArrayBatchedCopy*", "*fused_dropout_kernel*",
              "*multi_tensor_apply_kernel*", "triton_poi_*", "*act_and_mul*", "*rotary*"]
  - name: copies
    label: copies
    copies: true
    kernels: ["__amd_rocclr_copy*", "__amd_rocclr_fill*"]
  - name: other
    label: other

# The first entry that matches an operator, or else the family of its kernel, says how its work
# follows from its arguments. `at` gives the places of the arguments that the model needs.
work:
  - {is: matmul, operators: [aten::mm, aten::bmm, aten::_scaled_mm, aten::_int_mm], at: {first: 0}}
  - {is: matmul, operators: [aten::addmm, aten::baddbmm, aten::_addmm_activation], at: {first: 1}}
  # `heads` is the axis of the heads, and the other of axes 1 and 2 that of the sequence.
  - {is: attention, operators: [aten::_flash_attention_forward], at: {first: 0, heads: 2, causal: 8, window: 11}}
  - {is: attention, operators: [aten::_efficient_attention_forward], at: {first: 0, heads: 2, causal: 9, window: 13}}
  - {is: attention, operators: [aten::_scaled_dot_product_cudnn_attention], at: {first: 0, heads: 1, causal: 6}}
  - {is: attention, operators: [aten::_cudnn_attention_forward], at: {first: 0, heads: 1, causal: 10}}
  - {is: attention_backward, operators: [aten::_flash_attention_backward], at: {first: 1, heads: 2, causal: 11, window: 15}}
  - {is: attention_backward, operators: [aten::_efficient_attention_backward], at: {first: 1, heads: 2, causal: 14, window: 18}}
  - {is: attention_backward, operators: [aten::_cudnn_attention_backward], at: {first: 1, heads: 1, causal: 14}}
  # The stride and the dilation follow the padding.
  - {is: convolution, operators: [aten::cudnn_convolution], at: {padding: 2}}
  - {is: convolution, operators: [aten::miopen_convolution, aten::miopen_depthwise_convolution], at: {padding: 3}}
  - {is: convolution_backward, operators: [aten::convolution_backward], at: {transposed: 7, mask: 10}}
  - {is: overwrite, operators: [aten::copy_, aten::fill_, aten::zero_], families: [elementwise, copies]}
  - {is: concatenate, operators: [aten::cat]}
  - {is: map, operators: [aten::_softmax, aten::_log_softmax, "aten::_*softmax_backward_data",
                          aten::native_layer_norm, aten::_fused_rms_norm]}
  - {is: reduce, operators: [aten::sum, aten::mean, aten::amax, aten::amin, aten::var, aten::std,
                             aten::linalg_vector_norm, aten::var_mean]}
  - {is: map, operators: ["aten::[!_]*"], families: [elementwise]}

fusion: >-
  Fuse its memory-bound operators, by calling it through torch.compile or by using fused operators.

# `names` are as PyTorch's profiler writes them. Arithmetic is set against the first of `peaks` that
# the chip has.
types:
  - {name: fp64, bytes: 8, names: [double], peaks: [peak.matrix_fp64, peak.vector_fp64]}
  - {name: fp32, bytes: 4, names: [float], peaks: [peak.matrix_fp32, peak.vector_fp32]}
  - {name: fp16, bytes: 2, names: ["c10::Half"], peaks: [peak.matrix_fp16]}
  - {name: bf16, bytes: 2, names: ["c10::BFloat16"], peaks: [peak.matrix_bf16]}
  - {name: fp8, bytes: 1, names: ["c10::Float8_*"], peaks: [peak.matrix_fp8]}
  - {name: int64, bytes: 8, names: [long int, long, long long]}
  - {name: int32, bytes: 4, names: [int, unsigned int]}
  - {name: int16, bytes: 2, names: [short int, short]}
  - {name: int8, bytes: 1, names: [signed char], peaks: [peak.matrix_int8]}
  - {name: uint8, bytes: 1, names: [unsigned char]}
  - {name: bool, bytes: 1, names: [bool]}

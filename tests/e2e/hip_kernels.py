"""Compiles HIP kernels with clang, which needs no part of ROCm, and packs them as it would."""

import json
import re
import struct
import subprocess
import zlib

ARCHITECTURES = ["gfx908", "gfx90a", "gfx942", "gfx950"]
CLANG = ["clang++-22", "-x", "hip", "-nogpulib", "-nogpuinc", "-O2"]

# What HIP's headers would declare.
PRELUDE = """
struct dim3 { unsigned x, y, z; };
extern "C" int hipLaunchKernel(const void*, dim3, dim3, void**, unsigned long, void*);
#define KERNEL __attribute__((global)) void
"""

REMARKS = {
    "TotalSGPRs": "sgprs",
    "VGPRs": "vgprs",
    "AGPRs": "agprs",
    "ScratchSize [bytes/lane]": "scratch_bytes",
    "Dynamic Stack": "dynamic_stack",
    "Occupancy [waves/SIMD]": "waves",
    "SGPRs Spill": "sgpr_spills",
    "VGPRs Spill": "vgpr_spills",
    "LDS Size [bytes/block]": "lds_bytes",
}


def run(*command):
    result = subprocess.run(list(map(str, command)), capture_output=True, text=True, check=False)
    assert result.returncode == 0, result.stderr
    return result


def kernel(name, vgprs=0, agprs=0, sgprs=0, lds=0, bounds=256, attribute="", body=""):
    """Source that uses at least these resources. `bounds` is as in __launch_bounds__."""
    counts = {"v": vgprs, "a": agprs, "s": sgprs}
    clobbers = ", ".join(f'"{kind}{count - 1}"' for kind, count in counts.items() if count)
    if clobbers:
        body += f'asm volatile("" ::: {clobbers});'
    if lds:
        body += f"__attribute__((shared)) volatile char tile[{lds}]; tile[n] = 1;"
    attributes = [attribute] if attribute else []
    if bounds:
        attributes.append(f"amdgpu_flat_work_group_size(1, {bounds})")
    return f"__attribute__(({', '.join(attributes)})) KERNEL {name}(float* p, int n) {{ {body} }}\n"


def spilling(name):
    """Keeps more values alive than its 24 VGPRs, and as many AGPRs, can hold."""
    loads = "".join(f"float x{i} = q[{i}];" for i in range(80))
    stores = "".join(f"q[{i}] = x{i};" for i in range(80))
    body = f"volatile float* q = p + __builtin_amdgcn_workitem_id_x(); {loads} {stores}"
    return kernel(name, attribute="amdgpu_num_vgpr(24)", body=body)


def with_array(name):
    """Uses scratch, and spills nothing."""
    return kernel(name, body="volatile float a[100]; a[n] = 1; *p = a[2];")


def compile_hip(path, source, *flags, targets=("gfx942",)):
    path.with_suffix(".hip").write_text(PRELUDE + source)
    targets = [f"--offload-arch={target}" for target in targets]
    return run(*CLANG, *targets, *flags, "-c", path.with_suffix(".hip"), "-o", path)


def code_object(path, source, target="gfx942", *flags):
    """Returns clang's own report of each kernel, by symbol."""
    flags += ("--offload-device-only", "--no-gpu-bundle-output")
    flags += ("-Rpass-analysis=kernel-resource-usage",)
    remarks = compile_hip(path, source, *flags, targets=[target]).stderr
    report = {}
    for label, text in re.findall(r"remark: +(.+?): (\S+) \[-Rpass", remarks):
        if label == "Function Name":
            figures = report[text] = {}
        else:
            figures[REMARKS[label]] = int(text) if text.isdigit() else text == "True"
    return report


def bundle(entries):
    """`entries` are pairs of an id and an image."""
    header = b"__CLANG_OFFLOAD_BUNDLE__" + struct.pack("<Q", len(entries))
    offset = len(header) + sum(24 + len(name) for name, _ in entries)
    for name, image in entries:
        header += struct.pack("<QQQ", offset, len(image), len(name)) + name.encode()
        offset += len(image)
    return header + b"".join(image for _, image in entries)


def zstd_frame(content):
    """One frame of one stored block, since Python has no compressor for it."""
    block = (len(content) << 3 | 1).to_bytes(3, "little")
    return b"\x28\xb5\x2f\xfd\xa0" + struct.pack("<I", len(content)) + block + content


def compressed(content, version, method, claimed_size=None):
    """The versions and methods that clang 22 no longer writes, too."""
    stream = zlib.compress(content) if method == "zlib" else zstd_frame(content)
    size = len(content) if claimed_size is None else claimed_size
    if version == 1:
        sizes = struct.pack("<I", size)
    elif version == 2:
        sizes = struct.pack("<II", 24 + len(stream), size)
    else:
        sizes = struct.pack("<QQ", 32 + len(stream), size)
    return b"CCOB" + struct.pack("<HH", version, method == "zstd") + sizes + bytes(8) + stream


def resources(ridge, *arguments):
    text = ridge.ok("resources", *arguments, "--output-format", "json")
    return json.loads(text)


def by_name(report):
    return {kernel["short_name"]: kernel for kernel in report["kernels"]}

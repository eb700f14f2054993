"""Makes every description of the registers from ciphervp.rdl, or checks that none has drifted."""

import argparse
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from peakrdl_cheader.exporter import CHeaderExporter
from systemrdl.compiler import RDLCompiler
from systemrdl.node import AddrmapNode, FieldNode, RegfileNode, RegNode

ROOT = Path(__file__).resolve().parent.parent
NOTICE = "Generated from registers/ciphervp.rdl by scripts/generate-registers. Do not edit."


class Constant(NamedTuple):
    name: str
    value: int
    bits: int = 32


def camel(*words: str) -> str:
    return "".join(word.title().replace("_", "") for word in words)


def registers(device: AddrmapNode) -> list[RegNode]:
    return [node for node in device.descendants() if isinstance(node, RegNode)]


def encodings(device: AddrmapNode) -> Iterator[tuple[FieldNode, str, int, str]]:
    """Each named value of a field: the field, the name, the value and its description."""
    for register in registers(device):
        for field in register.fields():
            for member in field.get_property("encode") or []:
                yield field, member.name, member.value, member.rdl_desc or ""


def constants(device: AddrmapNode) -> Iterator[Constant]:
    """Offsets count from the parent. A field narrower than a word gets a mask and a shift."""
    for block in device.children():
        if isinstance(block, RegfileNode):
            yield Constant(camel(block.inst_name, "base"), block.raw_address_offset)
            yield Constant(camel(block.inst_name, "stride"), block.array_stride or 0)
            yield Constant(camel(block.inst_name, "count"), block.n_elements)
    for register in registers(device):
        yield Constant(camel(register.inst_name), register.raw_address_offset)
        for field in register.fields():
            name = camel(register.inst_name, field.inst_name)
            if field.width < 32:
                yield Constant(name + "Mask", (1 << field.width) - 1 << field.lsb)
                yield Constant(name + "Shift", field.lsb)
            reset = field.get_property("reset")
            if isinstance(reset, int) and reset != 0:
                yield Constant(name, reset)
    for field, name, value, _ in encodings(device):
        yield Constant(camel(field.inst_name, name), value, field.width)


def clang_format(text: str) -> str:
    command = ["clang-format", f"--assume-filename={ROOT / 'registers.h'}"]
    return subprocess.run(command, input=text, text=True, capture_output=True, check=True).stdout


def c_header(device: AddrmapNode) -> str:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / f"{device.inst_name}_registers.h"
        CHeaderExporter().export(device, str(path))
        # Packed structs would make gcc reach each register a byte at a time.
        body = path.read_text().replace("__attribute__ ((__packed__))", "")
    values = "".join(
        f"#define {f'{device.inst_name}_{field.inst_name}_{name}'.upper()} {value}\n"
        for field, name, value, _ in encodings(device)
    )
    return clang_format(f"// {NOTICE}\n{body}\n{values}")


def cpp_header(device: AddrmapNode, namespace: str) -> str:
    body = "".join(f"constexpr uint32_t k{c.name} = {c.value:#x};\n" for c in constants(device))
    return clang_format(
        f"// {NOTICE}\n#pragma once\n\n#include <cstdint>\n\n"
        f"namespace {namespace} {{\n\n{body}\n}}\n"
    )


def rtl_package(device: AddrmapNode) -> str:
    body = "".join(
        f"  localparam logic [{c.bits - 1}:0] {c.name} = {c.bits}'h{c.value:x};\n"
        for c in constants(device)
    )
    return (
        f"// {NOTICE}\npackage cvp_regs;\n  // verilator lint_off UNUSEDPARAM\n"
        f"{body}  // verilator lint_on UNUSEDPARAM\nendpackage\n"
    )


def reference(device: AddrmapNode) -> Iterator[str]:
    yield f"\n## {device.get_property('name')}\n\n{device.get_property('desc')}"
    for node in device.descendants():
        if isinstance(node, RegfileNode):
            place = f"{node.raw_address_offset:#x} + n * {node.array_stride:#x}"
            yield f"\n## {node.inst_name.title()} n, at `{place}`\n\n{node.get_property('desc')}"
        elif isinstance(node, RegNode):
            yield f"\n### `{node.raw_address_offset:#04x}` {node.inst_name.upper()}\n"
            yield f"{node.get_property('desc')}\n"
            yield "| bits | field | access | meaning |\n|---|---|---|---|"
            for field in node.fields():
                bits = f"{field.msb}:{field.lsb}" if field.width > 1 else field.lsb
                reset = field.get_property("reset")
                meaning = f"{field.get_property('desc')}" + (f" `{reset:#x}`." if reset else "")
                access = field.get_property("sw").name
                yield f"| {bits} | {field.inst_name} | {access} | {meaning} |"
            values = [row for row in encodings(device) if row[0].parent == node]
            if values:
                yield "\n| value | name | meaning |\n|---|---|---|"
                yield from (f"| {value} | {name} | {text} |" for _, name, value, text in values)


def outputs() -> dict[str, str]:
    compiler = RDLCompiler()
    compiler.compile_file(str(ROOT / "registers/ciphervp.rdl"))
    accel, file_port = (compiler.elaborate(name).top for name in ("accel", "file_port"))
    page = [f"<!-- {NOTICE} -->\n# Registers", *reference(accel), *reference(file_port), ""]
    return {
        "docs/registers.md": "\n".join(page),
        "firmware/drivers/accel_registers.h": c_header(accel),
        "firmware/drivers/file_port_registers.h": c_header(file_port),
        "models/shell/registers.h": cpp_header(accel, "cvp::reg"),
        "platform/soc/file_port_registers.h": cpp_header(file_port, "cvp::file_reg"),
        "rtl/shell/cvp_regs.sv": rtl_package(accel),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="write nothing; fail on a stale file")
    check = parser.parse_args().check
    for name, text in outputs().items():
        path = ROOT / name
        if path.exists() and path.read_text() == text:
            continue
        if check:
            sys.exit(f"{name} is stale; run scripts/generate-registers")
        path.write_text(text)


if __name__ == "__main__":
    main()

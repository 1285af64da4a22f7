"""Generate one language's client stubs with the plugins in buf.gen.yaml."""

import argparse
import json
import shutil
import sys
import tempfile
from pathlib import Path
from subprocess import CalledProcessError

import yaml
from protos import ROOT, protoc, protos, run

TEMPLATE = yaml.safe_load((ROOT / "buf.gen.yaml").read_text())
LANGUAGES = sorted({Path(plugin["out"]).name for plugin in TEMPLATE["plugins"]})
# No proto imports the details of errors, but a client needs them to read a reason.
ERROR_DETAILS = "google/rpc/error_details.proto"


def write_image(image: Path) -> None:
    """The protos and all that they import in one file, which buf, protoc and grpcurl can read."""
    image.parent.mkdir(parents=True, exist_ok=True)
    whole = ("--include_imports", "--include_source_info")
    protoc(f"--descriptor_set_out={image}", *whole, *protos(), ERROR_DETAILS)


def generate(language: str, out: Path | None) -> None:
    plugins = [plugin for plugin in TEMPLATE["plugins"] if Path(plugin["out"]).name == language]
    programs = {plugin.get("local", "protoc") for plugin in plugins}
    if missing := sorted(program for program in programs if not shutil.which(program)):
        sys.exit(f"Not on the PATH: {', '.join(missing)}. docs/stubs.md says where to get them.")
    folder = out.resolve() if out else ROOT / plugins[0]["out"]
    with tempfile.TemporaryDirectory() as scratch:
        write_image(image := Path(scratch, "upcard.binpb"))
        for plugin in plugins:
            paths = ["upcard", ERROR_DETAILS] if plugin.get("include_imports") else ["upcard"]
            inputs = [{"binary_image": str(image), "paths": paths}]
            template = TEMPLATE | {"inputs": inputs, "plugins": [plugin | {"out": str(folder)}]}
            run("buf", "generate", "--template", json.dumps(template))
    print(f"Wrote {folder}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("language", choices=[*LANGUAGES, "image"], help="image: buf's input alone")
    parser.add_argument("--out", type=Path, help="where to write, instead of under build/")
    arguments = parser.parse_args()
    try:
        if arguments.language == "image":
            target = arguments.out or ROOT / TEMPLATE["inputs"][0]["binary_image"]
            write_image(target.resolve())
            print(f"Wrote {target}")
        else:
            generate(arguments.language, arguments.out)
    except CalledProcessError as error:
        sys.exit(error.returncode)

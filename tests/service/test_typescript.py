import json
import shutil
import subprocess

from paraph.formats.paraph_json import to_document


def test_a_generated_client_compiles_against_paraphs_json_and_works(
    root, node_tool, admin, service, signer, tmp_path
):
    (tmp_path / "node_modules").symlink_to(root / "node_modules")
    (tmp_path / "package.json").write_text('{"type": "module"}')
    (tmp_path / "openapi.json").write_text(admin.get("/openapi.json").text)
    (tmp_path / "signatures.json").write_text(
        json.dumps([to_document(signer.genuine(n)) for n in range(6)])
    )
    shutil.copy(root / "tests/service/client.ts", tmp_path)
    node_tool("openapi-typescript", "openapi.json", "--output", "api.d.ts", cwd=tmp_path)
    strictly = [
        "--strict",
        "--module",
        "nodenext",
        "--resolveJsonModule",
        "--skipLibCheck",
        "--outDir",
        "out",
    ]
    node_tool("tsc", *strictly, "client.ts", cwd=tmp_path)
    key = admin.headers["Authorization"]
    call = f"run({json.dumps(service['url'])}, {json.dumps(key)})"
    script = f"import {{ run }} from './out/client.js'; console.log(await {call})"
    printed = subprocess.run(
        ["node", "--input-type=module", "-e", script], cwd=tmp_path, capture_output=True, text=True
    )
    assert printed.stdout == "accepted waiting\n", printed.stderr

import shutil
import ssl
import subprocess
import sys
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest

from symgui.errors import InputError
from symgui.model_store.catalogue import Download
from symgui.model_store.download import fetch


@pytest.mark.skipif(sys.platform != "linux" or not shutil.which("openssl"), reason="needs Linux's openssl")
def test_a_python_without_certificates_trusts_the_systems_and_no_others(tmp_path, monkeypatch):
    key, certificate = tmp_path / "key.pem", tmp_path / "certificate.pem"
    making = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1"
    subprocess.run([*making.split(), "-keyout", key, "-out", certificate], check=True, capture_output=True)
    (tmp_path / "model").write_text("weights")
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, key)
    for variable in ("SSL_CERT_FILE", "SSL_CERT_DIR"):
        monkeypatch.setenv(variable, str(tmp_path / "only on the building machine"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")

    with HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)) as server:
        server.socket = context.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        download = Download(f"https://127.0.0.1:{server.server_port}", ("model",), 7)
        try:
            with pytest.raises(InputError, match="certificate verify failed"):
                fetch(download, tmp_path / "got", lambda *_: None)
            monkeypatch.setattr("truststore._openssl._CA_FILE_CANDIDATES", [str(certificate)])
            fetch(download, tmp_path / "got", lambda *_: None)
        finally:
            server.shutdown()
    assert (tmp_path / "got/model").read_text() == "weights"

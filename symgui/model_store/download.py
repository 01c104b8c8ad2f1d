"""Fetching a model's files from its maker, only when the user asks."""

import http.client
import ssl
import urllib.error
import urllib.request
from collections.abc import Iterator
from pathlib import Path

import truststore

from symgui.errors import InputError
from symgui.io.atomic import atomic_path
from symgui.model_store.catalogue import Download
from symgui.model_store.importing import content_hash
from symgui.runtime.progress import Report

_PATIENCE = 30
_CHUNK = 1 << 18


def fetch(download: Download, folder: Path, report: Report) -> None:
    """Put the files in `folder`. Whole ones that an earlier try left there are kept."""
    done = 0
    for name in download.files:
        if (folder / name).is_file():
            done += (folder / name).stat().st_size
            continue
        address = f"{download.address.rstrip('/')}/{name}"
        with atomic_path(folder / name) as scratch, scratch.open("wb") as file:
            for chunk in _chunks(address, size_is_checked=download.content_hash is not None):
                done += file.write(chunk)
                if done > 4 * download.size:
                    raise InputError(f"{address}: is far larger than the model should be")
                report(
                    f"Downloading: {done / 1e6:.0f} of {download.size / 1e6:.0f} MB",
                    min(done / download.size, 1),
                )
    files = [folder / name for name in sorted(download.files)]
    if download.content_hash not in (None, content_hash(files)):
        for path in files:
            path.unlink()
        raise InputError(
            f"{download.address}: the files do not have the published model's hash, and were discarded"
        )


def _chunks(address: str, size_is_checked: bool) -> Iterator[bytes]:
    try:
        if not address.startswith(("https://", "http://")):
            raise ValueError("it is no http or https address")
        # Python looks for certificates where the machine that built it kept them, which a packaged app's user
        # may not have. truststore asks the operating system.
        context = truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        with urllib.request.urlopen(address, timeout=_PATIENCE, context=context) as response:
            promised, received = response.length, 0
            if promised is None and not size_is_checked:
                raise InputError(
                    f"{address}: the server does not give the file's size, so it cannot be checked"
                )
            while chunk := response.read1(_CHUNK):
                received += len(chunk)
                yield chunk
    except urllib.error.HTTPError as error:
        error.close()
        raise InputError(f"{address}: the server refused: {error.code} {error.reason}") from error
    except (OSError, ValueError, http.client.HTTPException) as error:
        raise InputError(f"{address}: cannot be downloaded: {getattr(error, 'reason', error)}") from error
    if promised not in (None, received):
        raise InputError(
            f"{address}: the download was cut after {received:,} of {promised:,} bytes; try again"
        )

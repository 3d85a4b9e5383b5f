"""Files that are not worth reading, or must not be read, going by their names."""

import re

from wellread.convert.formats import suffix_of

_UNWANTED_SUFFIXES = {
    "an archive; unpack it first": "7z bz2 deb dmg egg gz iso jar rar rpm tar tgz war whl xz zip zst",
    "audio or video": "aac avi flac m4a m4v mkv mov mp3 mp4 mpeg mpg ogg ogv opus wav webm wmv",
    "a font or an icon": "eot icns ico otf ttc ttf woff woff2",
    "a binary file": "a bin class dll dylib exe gguf h5 inv mo npy npz o obj onnx parquet pickle pkl psd pt "
    "pyc pyd pyo safetensors so swp wasm db-journal db-shm db-wal sqlite-shm sqlite-wal",
    "a generated file": "lock lockb map",
    "a key or other secret": "crt der env gpg jks kdbx key keystore p12 pem pfx ppk tfstate",
}
_UNWANTED = {
    f".{suffix}": reason for reason, suffixes in _UNWANTED_SUFFIXES.items() for suffix in suffixes.split()
}
_GENERATED_NAME = re.compile(
    r".*[.-](min|bundle)\.(js|mjs|css)|.*-lock\.(json|yaml)|npm-shrinkwrap\.json|go\.sum|searchindex\.js"
    r"|search_index\.json|thumbs\.db|~\$.*"
)
_SECRET_NAME = re.compile(r"id_(rsa|dsa|ecdsa|ed25519)(\.pub)?|\.env(\..*)?|\.(netrc|pgpass|npmrc|pypirc)")


def wants(name: str) -> bool:
    """Whether a file may be worth reading, going by its name alone."""
    return why_unwanted(name) is None


def why_unwanted(name: str) -> str | None:
    if _GENERATED_NAME.fullmatch(name.lower()):
        return "a generated file"
    if _SECRET_NAME.fullmatch(name.lower()):
        return "a key or other secret"
    return _UNWANTED.get(suffix_of(name))

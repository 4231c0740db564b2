"""Classifies files and folders by their names. All the names here are in lower case."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# A file with one of these extensions is expected to be media, so it is reported as failed if it is not.
VIDEO = _words(
    """3g2 3gp asf avi divx dv f4v flv gxf h264 h265 hevc ivf m1v m2t m2ts m2v m4v mjpeg mkv mov mp4 mpeg mpg mts
    mxf nut ogm ogv qt rm rmvb ts vob webm wmv wtv y4m"""
)
PICTURE = _words("apng avif bmp gif heic jp2 jpeg jpg png tif tiff webp")
SOUND = _words("aac ac3 aif aiff amr ape bwf caf dts flac m4a m4b mka mp2 mp3 oga ogg opus wav wma")
MEDIA = VIDEO | PICTURE | SOUND
SOUND_OR_VIDEO = _words("ogg")

CAMERA_PROXY = _words("lrf lrv thm")  # a small copy of the video beside it
# These are never video. Any other file that is not text is shown to the decoder.
NOT_MEDIA = _words(
    """7z bup bz2 db db-shm db-wal dll doc docx exe gz ico ifo npy npz odp ods odt onnx otf pdf ppt pptx pyc rar so
    sqlite tar ttf woff2 xls xlsx xz zip zst"""
)

SUBTITLE_FOLDERS = _words("captions sub subs subtitle subtitles")

_BINS = _words("#recycle $recycle.bin @recycle @recycle.bin recycler") | {"network trash folder"}
_SNAPSHOTS = _words("#snapshot ~snapshot @recently-snapshot @sharesnap @snapshot @snapshots")
_PREVIEWS = _words("@eadir @__thumb @transcode __macosx thmbnl")
_SYSTEM = _words("@tmp lost+found") | {"system volume information"}
_FOLDERS_OF_COPIES = _BINS | _SNAPSHOTS | _PREVIEWS | _SYSTEM
_PROXY_FOLDERS = {("m4root", "sub"), ("xdroot", "sub")}  # on Sony's cards


def suffix_of(name: str) -> str:
    return name.rpartition(".")[2].lower() if "." in name else ""


def is_skipped_folder(parent: str, name: str) -> bool:
    """Whether it is hidden, or is one in which a system keeps deleted files, old versions or previews."""
    name = name.lower()
    return name.startswith((".", "@gmt-")) or name in _FOLDERS_OF_COPIES or (parent.lower(), name) in _PROXY_FOLDERS

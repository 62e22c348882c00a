"""Reading a user's sound file with ffmpeg, which is allowed to open nothing else."""

from pathlib import Path

from metaballs_cli import ffmpeg

# The containers that hold their own sound. Playlists, manifests and scripts, which name other files, are not here.
CONTAINERS = (
    "aac,ac3,ac4,aiff,amr,amrnb,amrwb,ape,asf,au,avi,caf,dsf,dss,dts,dtshd,dv,eac3,flac,flv,gsm,iff,ircam,loas,"
    "matroska,mlp,mov,mp3,mpc,mpc8,mpeg,mpegts,mxf,nistsphere,nut,ogg,oma,qcp,qoa,rm,shn,sox,tak,truehd,tta,voc,"
    "w64,wav,wtv,wv,xwma"
)


def input_arguments(file: Path) -> list[str]:
    """The flags that make the file one input of ffmpeg. They end with `-i` and its name."""
    return ["-protocol_whitelist", "file", "-format_whitelist", CONTAINERS, "-i", ffmpeg.address(file)]

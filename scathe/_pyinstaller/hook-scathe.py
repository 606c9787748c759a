"""What a frozen game needs that no import statement names: the rulebooks, the bestiary and the version."""

from PyInstaller.utils.hooks import collect_data_files, copy_metadata

hiddenimports = ["scathe.assets"]
datas = collect_data_files("scathe.assets") + copy_metadata("scathe")

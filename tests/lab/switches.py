"""`command:` units whose state a test sets by writing a file."""


class Switch:
    def __init__(self, folder, name, **more):
        self._file = folder / f"{name}.switch"
        self.settings = {"command": {"status": ["sh", str(self._file)]}} | more
        self.up()

    def set(self, script):
        self._file.with_suffix(".new").write_text(script)
        self._file.with_suffix(".new").rename(self._file)

    def up(self):
        self.set("echo 1")

    def fail(self):
        self.set("echo 1; echo 'password=hunter2 <img src=x onerror=alert(1)>' >&2; exit 1")

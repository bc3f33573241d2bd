"""Makes `pip install -e` turn on the hook for saving, as a wheel does. setuptools runs this."""

from setuptools.command.editable_wheel import editable_wheel


class EditableWheel(editable_wheel):
    def run(self) -> None:
        # setuptools means to install data files here, but asks for them by the wrong name.
        self.distribution.has_data = self.distribution.has_data_files
        super().run()

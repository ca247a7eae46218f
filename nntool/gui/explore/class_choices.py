"""For a classifier: which inputs are drawn, and the class of a sample that is added."""

from PySide6.QtWidgets import QComboBox, QLabel, QWidget

from nntool.figures.regions import ClassView
from nntool.gui.explore.stage import Stage
from nntool.gui.widgets import column, row, tight


class ClassChoices(QWidget):
    def __init__(self, stage: Stage, view: ClassView) -> None:
        super().__init__()
        self.stage, self.new_class, self.inputs = stage, QComboBox(), (QComboBox(), QComboBox())
        self.new_class.addItems(view.names)
        self.new_class.setAccessibleName("Class of new samples")
        layout = tight(column(row(QLabel("New samples"), self.new_class, grow=self.new_class)), 4)
        if len(view.inputs) > 2:
            for place, (box, name) in enumerate(zip(self.inputs, ("across", "up"), strict=True)):
                box.addItems(view.input_labels)
                box.setCurrentIndex(place)
                box.setAccessibleName(f"Input {name}")
                box.currentIndexChanged.connect(self._choose_inputs)
            layout.addLayout(row(QLabel("Regions"), *self.inputs))
        self.setLayout(layout)

    def _choose_inputs(self) -> None:
        across, up = (box.currentIndex() for box in self.inputs)
        if across == up:
            self.stage.said.emit("Choose two different inputs for the regions.", "note")
            return
        self.stage.said.emit("", "note")
        self.stage.model.show_inputs((across, up))
        self.stage.changed.emit()

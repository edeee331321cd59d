import pytest

from neuroloom.app.document import Document
from neuroloom.engine import load
from neuroloom.engine.analysis.geometry.maps import Mapper
from neuroloom.engine.project.model import Model


@pytest.fixture
def shown(qtbot):
    """Opens a view on an example or a project. Maps follow at once, without a thread."""

    def show(kind, source="circle"):
        if isinstance(source, str):
            source = load(f"example:{source}")
        document = Document(
            source if isinstance(source, Model) else Model(source, source.fresh_run())
        )
        drawn = None

        def draw_maps(_=None):
            nonlocal drawn
            if drawn != (state := (document.project, document.run, document.viewpoint)):
                drawn = state
                maps = Mapper(document.project, document.viewpoint).maps(document.run.weights)
                document.show_training(document.run, maps, new_maps=True)

        draw_maps()
        view = kind(document)
        document.changed.connect(draw_maps)
        qtbot.addWidget(view)
        view.resize(view.sizeHint())
        with qtbot.waitExposed(view):
            view.show()
        qtbot.wait(1)
        return view

    return show

"""The Export page: tables, report, methods paragraph and project file, and the model applied to new documents."""

from mixlda_ui.views.export import exports, keeping
from mixlda_ui.widgets.headings import model_page
from mixlda_ui.widgets.session import workspace

space = workspace()
model = model_page(space, "Export")
exports.downloads(model)
keeping.kept_figures(space, model)
keeping.credit_field(space, model)
exports.methods(model.result)
exports.commands(model.result)
exports.new_documents(space, model)

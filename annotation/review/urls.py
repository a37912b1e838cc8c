from django.urls import include, path
from rest_framework.routers import SimpleRouter

from annotation.review import api, forms, reports, workflow
from annotation.review.api import step_view

router = SimpleRouter(use_regex_path=False)
router.register("profiles", api.ProfileViewSet)

steps = {
    "override": step_view(
        workflow.override, forms.OverrideSerializer, "Put your verdict on the result in Karyo's place."
    ),
    "analyse": step_view(workflow.hand_in, forms.SeenSerializer, "Mark the case as analysed."),
    "comment": step_view(workflow.comment, forms.NewCommentSerializer, "Comment on a cell."),
    "answer": step_view(workflow.answer, forms.CommentAnswerSerializer, "Answer a comment."),
    "return": step_view(workflow.send_back, forms.ReturnSerializer, "Return the case for correction."),
    "check": step_view(workflow.approve, forms.SeenSerializer, "Approve a case that someone else analysed."),
    "sign": step_view(reports.sign, forms.ConclusionSerializer, "Sign the report, and lock the case."),
    "preliminary": step_view(reports.sign_preliminary, forms.SignatureSerializer, "Sign a preliminary report."),
    "addendum": step_view(reports.sign_addendum, forms.AddendumSerializer, "Sign an addendum to a signed case."),
    "reopen": step_view(workflow.reopen, forms.ReopenSerializer, "Unlock a signed case, to amend its report."),
}

of_a_case = [
    path("review/", api.ReviewView.as_view()),
    *(path(f"review/{name}/", view) for name, view in steps.items()),
    path("comments/", api.CommentsView.as_view()),
    path("marks/", api.MarksView.as_view()),
    path("draft.pdf", api.DraftView.as_view()),
    path("reports/<int:number>.pdf", api.ReportView.as_view()),
    path("export.json", api.ExportView.as_view(extension="json")),
    path("export.zip", api.ExportView.as_view(extension="zip")),
]

urlpatterns = [
    path("cases/<int:pk>/", include(of_a_case)),
    path("reporting/", api.ReportingView.as_view()),
    path("reporting/logo/", api.LogoView.as_view()),
    path("iscn/change/", api.ChangeView.as_view()),
    *router.urls,
]

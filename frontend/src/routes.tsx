import { createBrowserRouter } from "react-router";

import { Gate } from "./account/Gate";
import { SetupPage } from "./account/SetupPage";
import { CasePage } from "./case/CasePage";
import { CasesPage } from "./cases/CasesPage";
import { CellPage } from "./cell/CellPage";
import { ComparePage } from "./cell/compare/ComparePage";
import { Sender } from "./cell/saving/Sender";
import { DatasetPage } from "./datasets/DatasetPage";
import { DatasetsPage } from "./datasets/DatasetsPage";
import { ImportPage } from "./datasets/imports/ImportPage";
import { VersionPage } from "./datasets/versions/VersionPage";
import { InboxPage } from "./inbox/InboxPage";
import { MembersPage } from "./members/MembersPage";
import { AuditPage } from "./oversight/AuditPage";
import { DashboardPage } from "./oversight/DashboardPage";
import { ModelPage } from "./models/ModelPage";
import { ModelsPage } from "./models/ModelsPage";
import { ReviewPage } from "./review/ReviewPage";
import { ReportingPage } from "./review/settings/ReportingPage";
import { Crashed } from "./shell/Crashed";
import { NotFound } from "./shell/NotFound";
import { Shell } from "./shell/Shell";
import { SystemPage } from "./system/SystemPage";
import { TokensPage } from "./tokens/TokensPage";
import { RunPage } from "./training/RunPage";
import { TrainingPage } from "./training/TrainingPage";
import { TransformsPage } from "./training/TransformsPage";

export const router = createBrowserRouter([
  { path: "/setup", element: <SetupPage />, errorElement: <Crashed /> },
  {
    element: <Gate />,
    errorElement: <Crashed />,
    children: [
      {
        element: <Sender />,
        children: [
          { path: "/cells/:cellId", element: <CellPage /> },
          { path: "/cases/:caseId/compare", element: <ComparePage /> },
          {
            element: <Shell />,
            children: [
              { path: "/", element: <CasesPage /> },
              { path: "/cases/:caseId", element: <CasePage /> },
              { path: "/cases/:caseId/review", element: <ReviewPage /> },
              { path: "/reporting/:tab?", element: <ReportingPage /> },
              { path: "/datasets", element: <DatasetsPage /> },
              { path: "/datasets/:datasetId/:tab?", element: <DatasetPage /> },
              { path: "/versions/:versionId", element: <VersionPage /> },
              { path: "/imports/:importId", element: <ImportPage /> },
              { path: "/training", element: <TrainingPage /> },
              { path: "/training/transforms", element: <TransformsPage /> },
              { path: "/runs/:runId", element: <RunPage /> },
              { path: "/models", element: <ModelsPage /> },
              { path: "/models/:modelId", element: <ModelPage /> },
              { path: "/inbox", element: <InboxPage /> },
              { path: "/dashboard", element: <DashboardPage /> },
              { path: "/audit", element: <AuditPage /> },
              { path: "/members", element: <MembersPage /> },
              { path: "/system", element: <SystemPage /> },
              { path: "/tokens", element: <TokensPage /> },
              { path: "*", element: <NotFound /> },
            ],
          },
        ],
      },
    ],
  },
]);

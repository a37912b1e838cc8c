import "./case.css";

import { Button, Group, Modal, Paper } from "@mantine/core";
import { IconColumns, IconMicroscope, IconPhotoPlus } from "@tabler/icons-react";
import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { Link, useParams } from "react-router";

import { useCanWrite } from "../account/me";
import { hasStatus } from "../api/client";
import { CaseStatus, OriginBadge } from "../cases/CaseStatus";
import { type Case, caseQuery } from "../cases/queries";
import { Progress } from "../review/Progress";
import { Empty } from "../shell/Empty";
import { NotFound } from "../shell/NotFound";
import { Page } from "../shell/Page";
import { Pending } from "../shell/Pending";
import { Problem } from "../shell/Problem";
import { AddImages, DropAnywhere } from "./AddImages";
import { CaseFacts } from "./CaseFacts";
import { CaseMenu } from "./CaseMenu";
import { CountForm } from "./CellForms";
import { Gallery } from "./Gallery";
import { UploadPanel } from "./UploadPanel";
import { addFiles } from "./uploads";

const HOW_TO_ADD =
  "Drop metaphase images, or a folder of them, anywhere on this page. Karyo reads TIFF, PNG, JPEG, BMP and WebP, " +
  "up to 200 MB and 100 megapixels each.";

export function CasePage() {
  const id = Number(useParams().caseId);
  const canWrite = useCanWrite();
  const query = useQuery(caseQuery(id));
  const [counting, setCounting] = useState(false);
  if (hasStatus(query.error, 404)) return <NotFound />;
  if (!query.data) return <Pending query={query} />;

  const found = query.data;
  const hasCells = found.cells.length > 0;
  const editable = canWrite && found.stage !== "signed";
  const takesImages = editable && !found.synthetic;
  return (
    <Page
      wide
      title={found.accession}
      beside={
        <Group gap="sm" fz="sm">
          <OriginBadge of={found} />
          <CaseStatus of={found} />
        </Group>
      }
      actions={
        <>
          {hasCells && takesImages && <AddImages caseId={id} />}
          {editable && (
            <Button variant="default" leftSection={<IconMicroscope size={16} />} onClick={() => setCounting(true)}>
              Count at microscope
            </Button>
          )}
          {found.cells.some((cell) => cell.has_image) && (
            <Button
              variant="default"
              component={Link}
              to={`/cases/${id}/compare`}
              leftSection={<IconColumns size={16} />}
            >
              Compare
            </Button>
          )}
          {canWrite && <CaseMenu of={found} />}
        </>
      }
    >
      <CaseFacts of={found} />
      <Progress caseId={id} />
      {query.error && <Problem error={query.error} />}
      <UploadPanel caseId={id} />
      {hasCells && <Gallery key={id} caseId={id} cells={found.cells} editable={editable} />}
      {!hasCells && !found.preparing && (
        <Paper withBorder style={{ borderStyle: "dashed" }}>
          <Empty icon={IconPhotoPlus} title="No images yet" text={takesImages ? HOW_TO_ADD : whyEmpty(found)}>
            {takesImages && <AddImages caseId={id} />}
          </Empty>
        </Paper>
      )}
      {takesImages && (
        <DropAnywhere title={`Drop to add to ${found.accession}`} onDrop={(files) => addFiles(id, files)} />
      )}
      <Modal opened={counting} onClose={() => setCounting(false)} title="Count at the microscope" size="lg">
        <CountForm
          caseId={id}
          after={found.cells.filter((cell) => !cell.has_image).at(-1)}
          onClose={() => setCounting(false)}
        />
      </Modal>
    </Page>
  );
}

function whyEmpty({ synthetic, stage }: Case): string {
  if (stage === "signed") return "The case was signed without any.";
  return synthetic ? "Delete this case and load the demo cases again." : "A technologist of your lab can add them.";
}

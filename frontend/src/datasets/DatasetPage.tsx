import { ActionIcon, Button, Modal, Tabs } from "@mantine/core";
import { IconDatabaseOff, IconFilter, IconSnowflake, IconTrash } from "@tabler/icons-react";
import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { useNavigate, useParams } from "react-router";

import { useCanWrite } from "../account/me";
import { api, hasStatus, type Schemas, unwrap } from "../api/client";
import { Confirm } from "../shell/Confirm";
import { Empty } from "../shell/Empty";
import { NotFound } from "../shell/NotFound";
import { Page } from "../shell/Page";
import { Pending } from "../shell/Pending";
import { counted } from "../shell/words";
import { DatasetForm } from "./DatasetForm";
import { Duplicates } from "./Duplicates";
import { Gallery } from "./Gallery";
import { contents } from "./names";
import { Overview } from "./Overview";
import { Caution, Hint } from "./parts";
import { at, datasetQuery, refreshDatasets, summaryQuery } from "./queries";
import { FreezeForm } from "./versions/FreezeForm";
import { VersionList } from "./versions/VersionList";

const TABS = {
  overview: "Overview",
  gallery: "Gallery",
  mislabelled: "Likely mislabelled",
  duplicates: "Duplicates",
  versions: "Versions",
};

export function DatasetPage() {
  const { datasetId, tab = "overview" } = useParams();
  const id = Number(datasetId);
  const query = useQuery(datasetQuery(id));
  const summarising = useQuery(summaryQuery(id));
  const [dialog, setDialog] = useState<"edit" | "freeze" | "delete">();
  const canWrite = useCanWrite();
  const navigate = useNavigate();
  if (hasStatus(query.error, 404) || !(tab in TABS)) return <NotFound />;
  if (!query.data) return <Pending query={query} />;

  const [dataset, summary] = [query.data, summarising.data];
  const close = () => setDialog(undefined);
  const save = async (body: Schemas["DatasetRequest"]) => {
    await unwrap(api.PATCH("/api/datasets/{id}/", { ...at(id), body }));
    void refreshDatasets();
    close();
  };
  const remove = async () => {
    await unwrap(api.DELETE("/api/datasets/{id}/", at(id)));
    await navigate("/datasets");
  };
  const empty = summary?.chromosomes === 0;
  return (
    <Page
      title={dataset.name}
      beside={summary && <Hint>{contents(summary)}</Hint>}
      actions={
        canWrite && (
          <>
            {dataset.version_count === 0 && (
              <ActionIcon
                variant="default"
                size="input-sm"
                aria-label="Delete data set"
                onClick={() => setDialog("delete")}
              >
                <IconTrash size={16} />
              </ActionIcon>
            )}
            <Button variant="default" leftSection={<IconFilter size={16} />} onClick={() => setDialog("edit")}>
              Choose cells
            </Button>
            <Button leftSection={<IconSnowflake size={16} />} disabled={empty} onClick={() => setDialog("freeze")}>
              Freeze a version
            </Button>
          </>
        )
      }
    >
      {dataset.description && <Hint>{dataset.description}</Hint>}
      {!!summary?.unreviewed && (
        <Caution>Nobody has accepted {counted(summary.unreviewed, "image")} here, so they are model-labelled.</Caution>
      )}
      {!!summary?.waiting && (
        <Hint>
          The model has yet to look at {counted(summary.waiting, "imported cell")}. They join the gallery as it does; a
          version frozen now has their labels as they came.
        </Hint>
      )}
      {!!summary?.unread && tab === "mislabelled" && (
        <Hint>The model has yet to look at {counted(summary.unread, "loose crop")}, so this list may grow.</Hint>
      )}
      <Tabs value={tab} onChange={(next) => void navigate(`/datasets/${id}/${next}`)}>
        <Tabs.List>
          {Object.entries(TABS).map(([value, name]) => (
            <Tabs.Tab key={value} value={value}>
              {name}
            </Tabs.Tab>
          ))}
        </Tabs.List>
        <Tabs.Panel value={tab} pt="md">
          {tab === "overview" && empty && (
            <Empty
              icon={IconDatabaseOff}
              title="No cell meets the criteria"
              text="Accept cells in their cases, import labels, or choose other cells. Barred cases never count, and demo cases only if you ask for them."
            />
          )}
          {tab === "overview" && !empty && (summary ? <Overview summary={summary} /> : <Pending query={summarising} />)}
          {(tab === "gallery" || tab === "mislabelled") && <Gallery dataset={id} disputed={tab === "mislabelled"} />}
          {tab === "duplicates" && <Duplicates dataset={id} />}
          {tab === "versions" && <VersionList dataset={id} />}
        </Tabs.Panel>
      </Tabs>
      <Modal opened={dialog === "edit"} onClose={close} title="Choose cells" size="lg" closeOnClickOutside={false}>
        <DatasetForm initial={dataset} save={save} onCancel={close} />
      </Modal>
      <Modal opened={dialog === "freeze"} onClose={close} title="Freeze a version" size="lg">
        <FreezeForm dataset={id} onCancel={close} />
      </Modal>
      {dialog === "delete" && (
        <Confirm title={`Delete ${dataset.name}?`} action="Delete data set" run={remove} onClose={close}>
          Its cells and their labels stay.
        </Confirm>
      )}
    </Page>
  );
}

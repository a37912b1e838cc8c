import { Button, Checkbox, Group, Image, Modal, Pagination, Paper, Table, Text } from "@mantine/core";
import { IconInbox, IconSettings } from "@tabler/icons-react";
import { useQuery } from "@tanstack/react-query";
import { useState } from "react";

import { useMe } from "../account/me";
import { api, hasStatus, type Schemas, unwrap } from "../api/client";
import { AccessionForm } from "../cases/AccessionForm";
import { PAGE_SIZE, refreshCases } from "../cases/queries";
import { Confirm } from "../shell/Confirm";
import { Empty } from "../shell/Empty";
import { List } from "../shell/List";
import { Page } from "../shell/Page";
import { Pending } from "../shell/Pending";
import { Status } from "../shell/Status";
import { counted, moment } from "../shell/words";
import { FolderForm } from "./FolderForm";
import { folderQuery, inboxQuery } from "./queries";

type InboxFile = Schemas["InboxFile"];

export function InboxPage() {
  const isAdmin = useMe().role === "admin";
  const [page, setPage] = useState(1);
  const folder = useQuery(folderQuery).data;
  const list = useQuery(inboxQuery(page));
  const [ticked, setTicked] = useState<number[]>([]);
  const [dialog, setDialog] = useState<"folder" | "file" | "discard">();
  const close = () => setDialog(undefined);
  if (page > 1 && hasStatus(list.error, 404)) setPage(page - 1);

  const files = list.data?.results ?? [];
  const chosen = files.filter(({ id }) => ticked.includes(id));
  const withEach = async (call: (params: { path: { id: number } }) => Promise<unknown>) => {
    try {
      for (const { id } of [...chosen].reverse()) await call({ path: { id } });
    } finally {
      await refreshCases();
    }
    close();
  };
  return (
    <Page
      title="Inbox"
      beside={folder && <FolderState folder={folder} />}
      actions={
        isAdmin && (
          <Button variant="default" leftSection={<IconSettings size={16} />} onClick={() => setDialog("folder")}>
            Watched folder
          </Button>
        )
      }
    >
      {!list.data && <Pending query={list} />}
      {list.data?.count === 0 && (
        <Paper withBorder>
          <Empty icon={IconInbox} title="Nothing waits" text={folder?.enabled ? ALL_FILED : NOT_WATCHED} />
        </Paper>
      )}
      {files.length > 0 && (
        <>
          <Group gap="xs">
            <Checkbox
              label={chosen.length ? `${chosen.length} chosen` : "Choose all"}
              ml={17}
              w={130}
              checked={chosen.length === files.length}
              indeterminate={chosen.length > 0 && chosen.length < files.length}
              onChange={() => setTicked(chosen.length ? [] : files.map(({ id }) => id))}
            />
            <Button
              size="xs"
              disabled={!chosen.length || chosen.some(({ readable }) => !readable)}
              onClick={() => setDialog("file")}
            >
              Add to a case
            </Button>
            <Button size="xs" variant="default" disabled={!chosen.length} onClick={() => setDialog("discard")}>
              Discard
            </Button>
          </Group>
          <Checkbox.Group value={ticked.map(String)} onChange={(values) => setTicked(values.map(Number))}>
            <List lastIsOptional columns={["", "Image", "File", "Why it waits", "Arrived"]}>
              {files.map((file) => (
                <Row key={file.id} file={file} />
              ))}
            </List>
          </Checkbox.Group>
          <Pagination
            size="sm"
            hideWithOnePage
            total={Math.ceil((list.data?.count ?? 0) / PAGE_SIZE)}
            value={page}
            onChange={setPage}
          />
        </>
      )}
      <Modal opened={dialog === "folder"} onClose={close} title="Watched folder" size="lg">
        {folder && <FolderForm folder={folder} onClose={close} />}
      </Modal>
      <Modal opened={dialog === "file"} onClose={close} title="Add to a case">
        <AccessionForm
          action={`Add ${counted(chosen.length, "file")}`}
          send={(body) => withEach((params) => unwrap(api.POST("/api/inbox/{id}/file/", { params, body })))}
          onCancel={close}
        />
      </Modal>
      {dialog === "discard" && (
        <Confirm
          title={`Discard ${counted(chosen.length, "file")}?`}
          action="Discard"
          run={() => withEach((params) => unwrap(api.DELETE("/api/inbox/{id}/", { params })))}
          onClose={close}
        >
          Karyo deletes its copy and does not take the file again. The camera's own file stays in the folder.
        </Confirm>
      )}
    </Page>
  );
}

const ALL_FILED = "Images from the watched folder go to the case that their name gives. Any other waits here.";
const NOT_WATCHED =
  "Karyo can take images from the folder that the microscope's camera saves to, and file them by their names. " +
  "An admin turns that on under Watched folder.";

function FolderState({ folder }: { folder: Schemas["WatchedFolder"] }) {
  const others = folder.passed_over ? ` · ${counted(folder.passed_over, "other file")} passed over` : "";
  const looked = folder.scanned_at ? `Last look ${moment(folder.scanned_at)}${others}` : "Waiting for the first look";
  return (
    <Text size="sm" component="div">
      {!folder.enabled && <Status tone="neutral">The folder is not watched</Status>}
      {folder.enabled && <Status tone={folder.problem ? "bad" : "good"}>{folder.problem || looked}</Status>}
    </Text>
  );
}

function Row({ file }: { file: InboxFile }) {
  return (
    <Table.Tr>
      <Table.Td w={1}>
        <Checkbox value={String(file.id)} aria-label={file.name} />
      </Table.Td>
      <Table.Td w={130}>
        {file.readable && (
          <Image src={`/api/inbox/${file.id}/thumbnail/`} alt="" loading="lazy" w={100} h={75} fit="contain" />
        )}
      </Table.Td>
      <Table.Td className="wraps">{file.name}</Table.Td>
      <Table.Td className="wraps">{file.reason}</Table.Td>
      <Table.Td c="dimmed">{moment(file.created_at)}</Table.Td>
    </Table.Tr>
  );
}

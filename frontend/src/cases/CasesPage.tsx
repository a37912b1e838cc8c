import { Button, type ButtonProps, Group, Kbd, Modal, Pagination, Paper, Text, TextInput } from "@mantine/core";
import { useDebouncedValue, useHotkeys } from "@mantine/hooks";
import { IconFileSpreadsheet, IconMicroscope, IconPlus, IconSearch } from "@tabler/icons-react";
import { useMutation, useQuery } from "@tanstack/react-query";
import { useRef, useState } from "react";
import { Link, Navigate, useNavigate } from "react-router";

import { useCanWrite } from "../account/me";
import { api, hasStatus, type Schemas, unwrap } from "../api/client";
import { queries } from "../api/queries";
import { DropAnywhere } from "../case/AddImages";
import { addFiles } from "../case/uploads";
import { InboxButton } from "../inbox/InboxButton";
import { Empty } from "../shell/Empty";
import { Page } from "../shell/Page";
import { Pending } from "../shell/Pending";
import { complain } from "../shell/Problem";
import { counted } from "../shell/words";
import { useAddress } from "./address";
import { CaseForm } from "./CaseForm";
import { CaseTable } from "./CaseTable";
import { Filters, useFilters } from "./Filters";
import { ImportCases } from "./ImportCases";
import { caseByAccession, caseListQuery, PAGE_SIZE, refreshCases } from "./queries";

export function CasesPage() {
  const canWrite = useCanWrite();
  const navigate = useNavigate();
  // The files that the new case starts with, while its form is open.
  const [starting, setStarting] = useState<File[]>();
  const open = () => setStarting((files) => files ?? []);
  const close = () => setStarting(undefined);
  const [typed, setTyped] = useState("");
  const [search] = useDebouncedValue(typed.trim(), 150);
  const [importing, setImporting] = useState(false);
  const address = useAddress();
  const page = Number(address.get("page") ?? 1);
  const setPage = (to: number) => address.change({ page: to > 1 ? String(to) : "" });
  const filters = useFilters(search);
  const searchBox = useRef<HTMLInputElement>(null);
  const list = useQuery(caseListQuery({ ...filters, page }));
  const count = list.data?.count;
  const any = useQuery({ ...caseListQuery({ origin: "any", page_size: 1 }), enabled: count === 0 }).data?.count;
  useHotkeys([
    ["/", () => searchBox.current?.focus()],
    ["n", () => canWrite && open()],
  ]);

  const create = async (body: Schemas["CaseRequest"]) => {
    const { id } = await unwrap(api.POST("/api/cases/", { body }));
    addFiles(id, starting ?? []);
    await navigate(`/cases/${id}`);
  };
  // A scanner types an accession number and presses Enter faster than the list follows.
  const openMatch = async () => {
    if (!typed.trim()) return;
    const only = async () => {
      const { results } = await queries.fetchQuery(caseListQuery({ search: typed.trim() }));
      return results.length === 1 ? results[0] : undefined;
    };
    const match = (await queries.fetchQuery(caseByAccession(typed.trim()))) ?? (await only());
    if (match) await navigate(`/cases/${match.id}`);
  };
  const newCase = canWrite && (
    <Button leftSection={<IconPlus size={16} />} onClick={open} title="New case (N)">
      New case
    </Button>
  );
  const searching = (
    <TextInput
      ref={searchBox}
      aria-label="Search cases"
      placeholder="Accession, name or record number"
      w={320}
      maxLength={200}
      leftSection={<IconSearch size={16} />}
      rightSection={<Kbd size="xs">/</Kbd>}
      value={typed}
      onChange={(event) => {
        setTyped(event.currentTarget.value);
        if (page > 1) setPage(1);
      }}
      onKeyDown={(event) => event.key === "Enter" && void openMatch().catch(complain)}
    />
  );

  const labIsEmpty = count === 0 && any === 0 && !typed;
  if (page > 1 && hasStatus(list.error, 404)) return <Navigate replace to={address.changed({ page: "" })} />;
  return (
    <Page
      title="Cases"
      actions={
        <>
          {!labIsEmpty && searching}
          {canWrite && <InboxButton />}
          {canWrite && (
            <Button
              variant="default"
              leftSection={<IconFileSpreadsheet size={16} />}
              onClick={() => setImporting(true)}
            >
              Import CSV
            </Button>
          )}
          {!labIsEmpty && newCase}
        </>
      }
    >
      {!labIsEmpty && <Filters filters={filters} />}
      {!list.data && <Pending query={list} />}
      {count === 0 && any !== undefined && (
        <Paper withBorder>
          {labIsEmpty ? (
            <Empty icon={IconMicroscope} title="No cases yet" text={canWrite ? FIRST_STEPS : NOTHING_TO_VIEW}>
              {newCase}
              {canWrite && <LoadDemo variant="default" />}
            </Empty>
          ) : (
            <Empty icon={IconSearch} title="No case matches" text={search ? TRY_OTHER_WORDS : "Widen the filters."}>
              <Button variant="default" component={Link} to="/?assignee=all&stage=any&origin=any">
                Look in all cases
              </Button>
              {canWrite && !search && <LoadDemo variant="subtle" />}
            </Empty>
          )}
        </Paper>
      )}
      {list.data && list.data.count > 0 && (
        <>
          <CaseTable cases={list.data.results} />
          <Group justify="space-between">
            <Text size="sm" c="dimmed">
              {counted(list.data.count, "case")}
            </Text>
            <Pagination
              size="sm"
              hideWithOnePage
              total={Math.ceil(list.data.count / PAGE_SIZE)}
              value={page}
              onChange={setPage}
            />
            {canWrite && !list.data.results.some(({ synthetic }) => synthetic) && (
              <LoadDemo variant="subtle" size="compact-sm" fw={400} />
            )}
          </Group>
        </>
      )}
      {canWrite && (
        <DropAnywhere
          title="Drop to start a new case"
          onDrop={(dropped) => setStarting((files = []) => [...files, ...dropped])}
        />
      )}
      <Modal
        opened={!!starting}
        onClose={close}
        title={starting?.length ? `New case with ${counted(starting.length, "file")}` : "New case"}
        size="lg"
        closeOnClickOutside={false}
      >
        <CaseForm action="Create case" save={create} onCancel={close} />
      </Modal>
      <Modal
        opened={importing}
        onClose={() => setImporting(false)}
        title="Import cases"
        size={1100}
        closeOnClickOutside={false}
      >
        <ImportCases onClose={() => setImporting(false)} />
      </Modal>
    </Page>
  );
}

const FIRST_STEPS =
  "Create a case and drop in its metaphase images. With no images at hand, load synthetic cases: " +
  "normal, trisomy 21, a translocation and a mosaic.";
const TRY_OTHER_WORDS = "Check the spelling, search for fewer words, or widen the filters.";
const NOTHING_TO_VIEW = "Cases appear here once a technologist of your lab creates them.";

function LoadDemo(props: ButtonProps) {
  const loading = useMutation({
    mutationFn: () => unwrap(api.POST("/api/cases/demo/")),
    onSuccess: refreshCases,
    onError: complain,
  });
  return (
    <Button {...props} loading={loading.isPending} onClick={() => loading.mutate()}>
      Load demo cases
    </Button>
  );
}

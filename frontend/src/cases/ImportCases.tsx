import { Alert, Button, FileInput, Group, NativeSelect, ScrollArea, Stack, Table, Text } from "@mantine/core";
import { notifications } from "@mantine/notifications";
import { IconAlertCircle, IconFileSpreadsheet } from "@tabler/icons-react";
import { useMutation } from "@tanstack/react-query";
import { useState } from "react";

import { api, ApiError, type Schemas, unwrap } from "../api/client";
import { List } from "../shell/List";
import { Problem } from "../shell/Problem";
import { choices, counted, day } from "../shell/words";
import { SEXES, SPECIMENS, URGENCIES } from "./names";
import { refreshCases } from "./queries";

const ENCODINGS: Record<Schemas["EncodingEnum"], string> = {
  "utf-8": "UTF-8",
  "windows-1252": "Windows, Western (Excel's plain CSV)",
  "windows-1250": "Windows, Central European",
  "windows-1251": "Windows, Cyrillic",
  "utf-16": "UTF-16 (Excel's Unicode Text)",
  "mac-roman": "Macintosh",
  shift_jis: "Japanese",
  gb18030: "Chinese",
};
const ORDERS = { "": "As the file shows", day_first: "Day first: 31/12/1980", month_first: "Month first: 12/31/1980" };

interface Choice {
  file: File | null;
  encoding: string;
  date_order: string;
}

function send(choice: Choice, preview: boolean) {
  const form = new FormData();
  for (const [name, value] of Object.entries({ ...choice, preview: String(preview) })) if (value) form.set(name, value);
  return unwrap(api.POST("/api/cases/import/", { body: { file: "", preview }, bodySerializer: () => form }));
}

export function ImportCases({ onClose }: { onClose: () => void }) {
  const [choice, setChoice] = useState<Choice>({ file: null, encoding: "utf-8", date_order: "" });
  const preview = useMutation({ mutationFn: (chosen: Choice) => send(chosen, true) });
  const importing = useMutation({
    mutationFn: () => send(choice, false),
    onSuccess: async (outcome) => {
      await refreshCases();
      notifications.show({ message: `${counted(outcome.new, "case")} imported.` });
      onClose();
    },
  });
  const choose = (changes: Partial<Choice>) => {
    const next = { ...choice, ...changes };
    setChoice(next);
    importing.reset();
    if (next.file) preview.mutate(next);
    else preview.reset();
  };
  // A copy, because a browser refuses to send a file again once the spreadsheet has saved over it.
  const take = async (file: File | null) =>
    choose({ file: file && new File([await file.slice(0, 6e6).arrayBuffer()], file.name), date_order: "" });
  const [inputs, setInputs] = useState(0);
  const asked = preview.error instanceof ApiError ? preview.error.fields : {};
  const error = importing.error ?? (asked.encoding || asked.date_order ? null : preview.error);
  const outcome = preview.data;
  return (
    <Stack gap="sm">
      <Text size="sm" c="dimmed">
        A CSV file with a header row. Only <b>Accession</b> is required. Also read: Record number, Name, Date of birth,
        Sex, Specimen, Indication, Referrer, Collected, Received, Urgency, Due and Assignee.
      </Text>
      <Group grow align="flex-start">
        <FileInput
          key={inputs}
          label="File"
          placeholder="Choose a file"
          leftSection={<IconFileSpreadsheet size={16} />}
          value={choice.file}
          onChange={(file) => void take(file).then(() => setInputs(inputs + 1))}
        />
        <NativeSelect
          label="Encoding"
          data={choices(ENCODINGS)}
          value={choice.encoding}
          error={asked.encoding}
          onChange={(event) => choose({ encoding: event.currentTarget.value })}
        />
        <NativeSelect
          label="Dates"
          data={choices(ORDERS)}
          value={choice.date_order}
          error={asked.date_order}
          onChange={(event) => choose({ date_order: event.currentTarget.value })}
        />
      </Group>
      {error && <Problem error={error} />}
      {outcome && <Outcome outcome={outcome} />}
      <Group justify="flex-end" gap="xs">
        <Button variant="default" onClick={onClose}>
          Cancel
        </Button>
        <Button
          disabled={!outcome?.new || outcome.problem_count > 0}
          loading={preview.isPending || importing.isPending}
          onClick={() => importing.mutate()}
        >
          {outcome?.new ? `Import ${counted(outcome.new, "case")}` : "Import"}
        </Button>
      </Group>
    </Stack>
  );
}

const remark = ({ line, message }: Schemas["Remark"]) => (line ? `Line ${line}: ${message}` : message);
const maybeDay = (iso: string | null) => iso && day(iso);

function Outcome({ outcome }: { outcome: Schemas["SheetOutcome"] }) {
  const { cases, known, unused_columns: unused, problem_count: faulty } = outcome;
  const notices = [
    known > 0 && `${counted(known, "row")} passed over: the case exists already, and stays as it is.`,
    unused.length > 0 && `Columns that are not read: ${unused.join(", ")}.`,
    ...outcome.notices.map(remark),
    outcome.new > cases.length && `The first ${cases.length} of ${counted(outcome.new, "new case")} are shown.`,
  ];
  return (
    <>
      {faulty > 0 && (
        <Alert
          color="red"
          p="xs"
          icon={<IconAlertCircle size={18} />}
          title={`Correct ${counted(faulty, "row")}, then choose the file again`}
        >
          <ScrollArea.Autosize mah={160} type="auto" className="wraps">
            {outcome.problems.map((problem) => (
              <div key={problem.line}>{remark(problem)}</div>
            ))}
          </ScrollArea.Autosize>
        </Alert>
      )}
      <Text size="sm" role="status" className="wraps" style={{ whiteSpace: "pre-line" }}>
        {notices.filter(Boolean).join("\n")}
      </Text>
      {cases.length > 0 && (
        <ScrollArea.Autosize mah="40vh" type="auto">
          <List
            columns={[
              "Accession",
              "Record number",
              "Name",
              "Born",
              "Sex",
              "Specimen",
              "Received",
              "Urgency",
              "Due",
              "Assignee",
            ]}
          >
            {cases.map(({ patient, ...planned }) => (
              <Table.Tr key={planned.accession} fz="xs">
                {[
                  ...[planned.accession, patient.identifier, patient.name, maybeDay(patient.birth_date)],
                  ...[SEXES[patient.sex], SPECIMENS[planned.specimen], maybeDay(planned.received_on)],
                  ...[URGENCIES[planned.urgency], maybeDay(planned.due_on), planned.assignee_name],
                ].map((text, column) => (
                  <Table.Td key={column}>{text}</Table.Td>
                ))}
              </Table.Tr>
            ))}
          </List>
        </ScrollArea.Autosize>
      )}
    </>
  );
}

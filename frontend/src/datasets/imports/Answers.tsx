import { Checkbox, Fieldset, Group, Radio, Select, SimpleGrid, Stack, Table, Text, TextInput } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";

import { useCanWrite } from "../../account/me";
import { api, type Schemas, unwrap } from "../../api/client";
import { LABELS } from "../../cell/types";
import { Problem } from "../../shell/Problem";
import { choices } from "../../shell/words";
import { FORMATS } from "../names";
import { Caution, Hint, Remarks, Section } from "../parts";
import { at, type Import, refreshDatasets } from "../queries";
import { StartForm } from "./StartForm";

type Options = Schemas["ImportOptions"];

const CASE_RULES: Record<Schemas["CaseRuleEnum"], string> = {
  labels: "The labels, or an Ikaros name",
  folder: "The image's folder",
  before_first: "The file name, up to the first separator",
  before_last: "The file name, up to the last separator",
};

interface Props {
  row: Import;
  answer: (changes: Partial<Options>) => void;
}

/** How the files were understood. Each answer has them read again. */
export function Answers({ row }: { row: Import }) {
  const canWrite = useCanWrite();
  const answering = useMutation({
    mutationFn: (changes: Partial<Options>) =>
      unwrap(api.POST("/api/imports/{id}/preview/", { ...at(row.id), body: { ...row.options, ...changes } })),
    onSuccess: refreshDatasets,
  });
  const { preview } = row;
  const props = { row, answer: answering.mutate };
  if (row.busy && !preview) return null;
  return (
    <Fieldset variant="unstyled" disabled={row.busy || answering.isPending || !canWrite}>
      <Stack>
        {answering.error && <Problem error={answering.error} />}
        {preview?.questions.map((question) => (
          <Caution key={question}>{question}</Caution>
        ))}
        <SimpleGrid cols={{ base: 1, md: 2 }} style={{ alignItems: "start" }}>
          {row.kind === "labels" ? <Labels {...props} /> : <Cases {...props} />}
          <Stack>
            {row.kind === "labels" && <Cases {...props} />}
            <Section title="Import">
              <Checkbox
                label="People made or checked these labels"
                description="Otherwise the cells come in as unreviewed, and data sets leave them out until someone accepts them."
                checked={row.options.checked}
                onChange={(event) => answering.mutate({ checked: event.currentTarget.checked })}
              />
              {preview?.notes.map((note) => (
                <Text key={note} size="sm">
                  {note}
                </Text>
              ))}
              {preview?.questions.length === 0 ? <StartForm row={row} /> : <Hint>Settle the points above first.</Hint>}
            </Section>
          </Stack>
        </SimpleGrid>
      </Stack>
    </Fieldset>
  );
}

function Labels({ row: { options, preview }, answer }: Props) {
  return (
    <Section title="Labels">
      <Select
        label="Format"
        data={choices(FORMATS)}
        value={options.format ?? preview?.format ?? null}
        allowDeselect={false}
        onChange={(format) => answer({ format: format as Options["format"] })}
      />
      {preview?.from_zero && (
        <Radio.Group
          label="Which number is chromosome 1?"
          value={String(options.first_number)}
          onChange={(number) => answer({ first_number: Number(number) })}
        >
          <Group mt={6}>
            <Radio value="0" label="0, so 22 is X and 23 is Y" />
            <Radio value="1" label="1, and 0 is something else" />
          </Group>
        </Radio.Group>
      )}
      <Table.ScrollContainer minWidth={200} maxHeight={480}>
        <Table verticalSpacing={2} stickyHeader>
          <Table.Thead>
            <Table.Tr>
              <Table.Th>In the files</Table.Th>
              <Table.Th>Objects</Table.Th>
              <Table.Th w={150}>Class</Table.Th>
            </Table.Tr>
          </Table.Thead>
          <Table.Tbody>
            {preview?.labels.map(({ given, read_as, count }) => (
              <Table.Tr key={given}>
                <Table.Td className="wraps">{given}</Table.Td>
                <Table.Td>{count.toLocaleString()}</Table.Td>
                <Table.Td>
                  <Select
                    size="xs"
                    aria-label={`Class of ${given}`}
                    placeholder="Choose"
                    error={read_as === null}
                    data={["skip", ...LABELS] as const}
                    value={read_as}
                    onChange={(label) => label && answer({ classes: { ...options.classes, [given]: label } })}
                  />
                </Table.Td>
              </Table.Tr>
            ))}
          </Table.Tbody>
        </Table>
      </Table.ScrollContainer>
    </Section>
  );
}

function Cases({ row: { options, preview }, answer }: Props) {
  const examples = (preview?.examples ?? []).map(({ file, text }) => ({
    cell: null,
    title: file,
    reason: text ? `Case ${text}` : "No known case",
  }));
  return (
    <Section title="Cases">
      <Group gap="xs">
        <Select
          flex={1}
          label="The case is named by"
          data={choices(CASE_RULES)}
          value={options.case_rule}
          allowDeselect={false}
          onChange={(rule) => answer({ case_rule: rule as Options["case_rule"] })}
        />
        {options.case_rule.startsWith("before") && (
          <TextInput
            label="Separator"
            w={90}
            maxLength={10}
            defaultValue={options.separator}
            onKeyDown={(event) => event.key === "Enter" && event.currentTarget.blur()}
            onBlur={({ target: { value } }) => value !== options.separator && answer({ separator: value })}
          />
        )}
      </Group>
      {!!preview?.known_cases.length && (
        <Radio.Group
          label={`Your lab already has cases such as ${preview.known_cases.join(", ")}`}
          description="Those stay as they are. The imported cells get cases of their own."
          value={String(options.same_patients)}
          onChange={(same) => answer({ same_patients: same === "true" })}
        >
          <Group mt={6}>
            <Radio value="true" label="The same patients" />
            <Radio value="false" label="Other patients" />
          </Group>
        </Radio.Group>
      )}
      <Remarks remarks={examples} />
    </Section>
  );
}

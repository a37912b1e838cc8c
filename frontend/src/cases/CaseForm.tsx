import { Alert, Divider, Group, NativeSelect, Textarea, TextInput } from "@mantine/core";
import { useForm } from "@mantine/form";
import { useDebouncedValue } from "@mantine/hooks";
import { IconUserCheck } from "@tabler/icons-react";
import { useQuery } from "@tanstack/react-query";

import { api, type Schemas, unwrap } from "../api/client";
import { Form } from "../shell/Form";
import { choices } from "../shell/words";
import { AssigneeSelect } from "./AssigneeSelect";
import { DATE_FIELD } from "./dates";
import { describePatient, SEXES, SPECIMENS, URGENCIES } from "./names";
import type { Case } from "./queries";

interface Props {
  /** The case to correct; without it, the form starts empty. */
  initial?: Case;
  action: string;
  save: (body: Schemas["CaseRequest"]) => Promise<void>;
  onCancel: () => void;
}

export function CaseForm({ initial, action, save, onCancel }: Props) {
  const form = useForm({
    initialValues: {
      accession: initial?.accession ?? "",
      specimen: initial?.specimen ?? "blood",
      indication: initial?.indication ?? "",
      referrer: initial?.referrer ?? "",
      collected_on: initial?.collected_on ?? "",
      received_on: initial?.received_on ?? "",
      assignee: String(initial?.assignee ?? ""),
      urgency: initial?.urgency ?? "routine",
      due_on: initial?.due_on ?? "",
      patient: {
        identifier: initial?.patient.identifier ?? "",
        name: initial?.patient.name ?? "",
        birth_date: initial?.patient.birth_date ?? "",
        sex: initial?.patient.sex ?? "unknown",
      },
    },
  });
  const known = useKnownPatient(form.values.patient.identifier);
  const submit = ({ patient, assignee, ...rest }: typeof form.values) =>
    save({
      ...rest,
      ...(form.isDirty("assignee") && { assignee: Number(assignee) || null }),
      collected_on: rest.collected_on || null,
      received_on: rest.received_on || null,
      due_on: rest.due_on || null,
      patient: { ...patient, birth_date: patient.birth_date || null },
    });

  return (
    <Form form={form} submit={submit} action={action} onCancel={onCancel}>
      <Group grow align="flex-start">
        <TextInput label="Accession number" required data-autofocus {...form.getInputProps("accession")} />
        <NativeSelect label="Specimen" data={choices(SPECIMENS)} {...form.getInputProps("specimen")} />
      </Group>
      <Group grow align="flex-start">
        <TextInput label="Collected" {...DATE_FIELD} {...form.getInputProps("collected_on")} />
        <TextInput label="Received" {...DATE_FIELD} {...form.getInputProps("received_on")} />
        <TextInput label="Referrer" {...form.getInputProps("referrer")} />
      </Group>
      <Group grow align="flex-start">
        <AssigneeSelect label="Assignee" of={initial} {...form.getInputProps("assignee")} />
        <NativeSelect label="Urgency" data={choices(URGENCIES)} {...form.getInputProps("urgency")} />
        <TextInput label="Due" {...DATE_FIELD} {...form.getInputProps("due_on")} />
      </Group>
      <Textarea label="Indication" rows={2} {...form.getInputProps("indication")} />
      <Divider label="Patient" labelPosition="left" />
      <Group grow align="flex-start">
        <TextInput label="Record number" autoComplete="off" {...form.getInputProps("patient.identifier")} />
        <TextInput label="Name" autoComplete="off" {...form.getInputProps("patient.name")} />
      </Group>
      <Group grow align="flex-start">
        <TextInput label="Date of birth" {...DATE_FIELD} {...form.getInputProps("patient.birth_date")} />
        <NativeSelect label="Sex" data={choices(SEXES)} {...form.getInputProps("patient.sex")} />
      </Group>
      {known && (
        <Alert icon={<IconUserCheck size={18} />} p="xs" role="status">
          {known.id === initial?.patient.id
            ? "Changes to the patient show in all of their cases."
            : `This record number is on file for ${describePatient(known)}. The case will be added to that patient.`}
        </Alert>
      )}
    </Form>
  );
}

function useKnownPatient(typed: string) {
  const [identifier] = useDebouncedValue(typed.trim(), 250);
  const found = useQuery({
    queryKey: ["cases", "patient", identifier],
    queryFn: () => unwrap(api.GET("/api/patients/", { params: { query: { identifier } } })),
    enabled: identifier !== "",
  });
  return found.data?.results[0];
}

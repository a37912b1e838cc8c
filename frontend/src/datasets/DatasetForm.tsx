import { Checkbox, MultiSelect, Select, SimpleGrid, Textarea, TextInput } from "@mantine/core";
import { useForm } from "@mantine/form";
import { useDebouncedValue } from "@mantine/hooks";
import { useQuery } from "@tanstack/react-query";
import { useState } from "react";

import type { Schemas } from "../api/client";
import { SPECIMENS } from "../cases/names";
import { caseListQuery } from "../cases/queries";
import { Form } from "../shell/Form";
import { choices, moment } from "../shell/words";
import { listed, REVIEWS, STAINS } from "./names";
import { Caution } from "./parts";
import { type Dataset, importListQuery, tagsQuery } from "./queries";

const EVERYTHING: Schemas["Criteria"] = {
  review: "accepted",
  cases: [],
  specimens: [],
  stains: [],
  tags: [],
  imports: [],
  added_from: null,
  added_until: null,
  synthetic: false,
};

interface Props {
  initial?: Dataset;
  save: (body: Schemas["DatasetRequest"]) => Promise<void>;
  onCancel: () => void;
}

export function DatasetForm({ initial, save, onCancel }: Props) {
  const given = initial?.criteria ?? EVERYTHING;
  const form = useForm({
    initialValues: {
      name: initial?.name ?? "",
      description: initial?.description ?? "",
      criteria: { ...given, added_from: given.added_from ?? "", added_until: given.added_until ?? "" },
    },
  });
  const tags = useQuery(tagsQuery).data ?? [];
  const imports = (useQuery(importListQuery()).data?.results ?? []).flatMap(({ id, tag, finished_at }) =>
    finished_at ? [{ value: id, label: listed(`Import ${id}`, tag, moment(finished_at)) }] : [],
  );
  const submit = ({ criteria, ...rest }: typeof form.values) =>
    save({
      ...rest,
      criteria: { ...criteria, added_from: criteria.added_from || null, added_until: criteria.added_until || null },
    });
  const field = (name: keyof Schemas["Criteria"]) => form.getInputProps(`criteria.${name}`);
  const several = (name: "specimens" | "stains" | "tags" | "imports") => ({
    ...field(name),
    placeholder: form.values.criteria[name].length > 0 ? "" : "Any",
  });
  return (
    <Form form={form} submit={submit} action={initial ? "Save" : "Create data set"} onCancel={onCancel}>
      <TextInput label="Name" required maxLength={100} data-autofocus {...form.getInputProps("name")} />
      <Textarea label="Description" autosize maxLength={2000} {...form.getInputProps("description")} />
      <SimpleGrid cols={2} verticalSpacing="sm">
        <Select label="Cells" data={choices(REVIEWS)} allowDeselect={false} {...field("review")} />
        <CasePicker
          known={initial?.case_links ?? []}
          value={form.values.criteria.cases}
          onChange={field("cases").onChange}
        />
        <MultiSelect label="Specimens" data={choices(SPECIMENS)} {...several("specimens")} />
        <MultiSelect label="Stains" data={choices(STAINS)} {...several("stains")} />
        <MultiSelect label="Tags" searchable data={[...new Set([...tags, ...given.tags])]} {...several("tags")} />
        <MultiSelect label="Imports" data={imports} {...several("imports")} />
        <TextInput label="Added from" type="date" {...field("added_from")} />
        <TextInput label="Added until" type="date" {...field("added_until")} />
      </SimpleGrid>
      <Checkbox
        label="Take the synthetic demo cases too"
        {...form.getInputProps("criteria.synthetic", { type: "checkbox" })}
      />
      {form.values.criteria.review !== "accepted" && (
        <Caution>
          Unreviewed cells bring the model&apos;s own mistakes in as labels. Each version&apos;s card counts them.
        </Caution>
      )}
    </Form>
  );
}

interface PickerProps {
  known: Schemas["CaseLink"][];
  value: number[];
  onChange: (cases: number[]) => void;
}

function CasePicker({ known, value, onChange }: PickerProps) {
  const [search, setSearch] = useState("");
  const [picked, setPicked] = useState(known);
  const found = useQuery(caseListQuery({ search: useDebouncedValue(search, 200)[0], origin: "any" })).data?.results ?? [];
  const names = new Map([...picked, ...found].map(({ id, accession }) => [id, accession]));
  const change = (cases: number[]) => {
    setPicked(cases.map((id) => ({ id, accession: names.get(id) ?? "Deleted case" })));
    onChange(cases);
  };
  return (
    <MultiSelect
      label="Cases"
      placeholder={value.length > 0 ? "" : "Any"}
      searchable
      searchValue={search}
      onSearchChange={setSearch}
      data={[...names].map(([id, label]) => ({ value: id, label }))}
      value={value}
      onChange={change}
    />
  );
}

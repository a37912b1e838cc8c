import { MultiSelect, NumberInput, Select, SimpleGrid, Textarea, TextInput } from "@mantine/core";
import { useForm } from "@mantine/form";

import { api, unwrap } from "../../api/client";
import { queries } from "../../api/queries";
import { SPECIMENS } from "../../cases/names";
import { Form } from "../../shell/Form";
import { choices } from "../../shell/words";
import { RULES } from "../names";
import { at, type Profile, profilesQuery } from "../queries";

const NUMBERS = {
  count: "Cells to count",
  analyse: "Cells to analyse",
  karyotype: "Karyograms in all",
  colonies: "From colonies",
  cultures: "From cultures",
  of_stemline: "Karyograms of line 1",
  of_other_lines: "Karyograms of each other",
  gain_cells: "Clone: same gain or change in",
  loss_cells: "Clone: same loss in",
};

const NEW: Omit<Profile, "id"> = {
  ...{ name: "", specimens: [], rule: "constitutional", method: "G-banding (GTG)", limitations: "" },
  ...{ count: 20, analyse: 5, karyotype: 2, colonies: 0, cultures: 0, of_stemline: 0, of_other_lines: 0 },
  ...{ gain_cells: 2, loss_cells: 3 },
};

export function ProfileForm({ profile, onClose }: { profile?: Profile; onClose: () => void }) {
  const form = useForm({ initialValues: profile ?? NEW });
  async function submit(body: typeof NEW) {
    await unwrap(
      profile ? api.PATCH("/api/profiles/{id}/", { ...at(profile.id), body }) : api.POST("/api/profiles/", { body }),
    );
    await queries.invalidateQueries(profilesQuery);
    onClose();
  }
  return (
    <Form form={form} submit={submit} action="Save" onCancel={onClose}>
      <SimpleGrid cols={2}>
        <TextInput label="Name" required data-autofocus {...form.getInputProps("name")} />
        <Select label="Rule" data={choices(RULES)} allowDeselect={false} {...form.getInputProps("rule")} />
      </SimpleGrid>
      <MultiSelect
        label="Usual for"
        description="Cases of these specimens start with this profile."
        data={choices(SPECIMENS)}
        {...form.getInputProps("specimens")}
      />
      <SimpleGrid cols={3} verticalSpacing="xs" style={{ alignItems: "end" }}>
        {Object.entries(NUMBERS).map(([name, label]) => (
          <NumberInput
            key={name}
            label={label}
            allowNegative={false}
            allowDecimal={false}
            {...form.getInputProps(name)}
          />
        ))}
      </SimpleGrid>
      <TextInput label="Method" {...form.getInputProps("method")} />
      <Textarea label="Limitations" autosize minRows={2} {...form.getInputProps("limitations")} />
    </Form>
  );
}

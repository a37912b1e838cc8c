import {
  ActionIcon,
  Box,
  Button,
  Checkbox,
  CloseButton,
  FileButton,
  Group,
  Select,
  SimpleGrid,
  Stack,
  Textarea,
  TextInput,
} from "@mantine/core";
import { useForm } from "@mantine/form";
import { notifications } from "@mantine/notifications";
import { IconArrowDown, IconArrowUp } from "@tabler/icons-react";
import { useMutation } from "@tanstack/react-query";

import { api, unwrap } from "../../api/client";
import { queries } from "../../api/queries";
import { Form } from "../../shell/Form";
import { Problem } from "../../shell/Problem";
import { choices } from "../../shell/words";
import { Panel } from "../parts";
import { type Reporting, reportingQuery } from "../queries";

const PAPERS: Record<Reporting["paper"], string> = { a4: "A4", "us-letter": "Letter" };
const OPTIONAL = ["explanation", "non_clonal", "karyograms"];

const keep = (reporting: Reporting) => queries.setQueryData(reportingQuery.queryKey, reporting);

export function FormatForm({ reporting: { logo, ...stored } }: { reporting: Reporting }) {
  const form = useForm({ initialValues: stored });
  const { sections, stock_texts, time_zone } = form.values;
  async function submit(body: typeof stored) {
    keep(await unwrap(api.PATCH("/api/reporting/", { body })));
    notifications.show({ message: "Saved. Reports that are signed from now on follow it." });
  }
  const move = (from: number, by: 1 | -1) => (
    <ActionIcon
      variant="default"
      aria-label={`Move ${sections[from]?.title} ${by < 0 ? "up" : "down"}`}
      disabled={!sections[from + by]}
      onClick={() => form.reorderListItem("sections", { from, to: from + by })}
    >
      {by < 0 ? <IconArrowUp size={14} /> : <IconArrowDown size={14} />}
    </ActionIcon>
  );
  return (
    <Box maw={1280}>
      <Form form={form} submit={submit} action="Save" onCancel={() => form.setValues(stored)}>
        <SimpleGrid cols={{ base: 1, md: 2 }} spacing="sm">
          <Panel title="Letterhead">
            <TextInput label="Lab’s name" {...form.getInputProps("letterhead")} />
            <Textarea label="Address" autosize minRows={2} {...form.getInputProps("address")} />
            <Logo logo={logo} />
            <TextInput label="Footer" placeholder="Such as your accreditation" {...form.getInputProps("footer")} />
            <SimpleGrid cols={2} verticalSpacing="xs">
              <TextInput label="Report’s title" {...form.getInputProps("title")} />
              <TextInput label="Edition of ISCN" {...form.getInputProps("edition")} />
              <Select label="Paper" data={choices(PAPERS)} allowDeselect={false} {...form.getInputProps("paper")} />
              <Select
                label="Time zone"
                searchable
                limit={50}
                allowDeselect={false}
                data={[...new Set([time_zone, "UTC", ...Intl.supportedValuesOf("timeZone")])]}
                {...form.getInputProps("time_zone")}
              />
            </SimpleGrid>
          </Panel>
          <Stack gap="sm">
            <Panel title="Sign-off">
              <Checkbox
                label="A second person checks each case"
                description="Turn this off in a one-person lab. Its reports then say that nobody else checked them."
                {...form.getInputProps("second_check", { type: "checkbox" })}
              />
            </Panel>
            <Panel title="Sections">
              {sections.map(({ part, title }, index) => (
                <Group key={part} gap={6} wrap="nowrap">
                  <Checkbox
                    aria-label={`Print ${title}`}
                    disabled={!OPTIONAL.includes(part)}
                    {...form.getInputProps(`sections.${index}.shown`, { type: "checkbox" })}
                  />
                  <TextInput
                    size="xs"
                    flex={1}
                    aria-label={`Title of section ${index + 1}`}
                    {...form.getInputProps(`sections.${index}.title`)}
                  />
                  {move(index, -1)}
                  {move(index, 1)}
                </Group>
              ))}
            </Panel>
          </Stack>
        </SimpleGrid>
        <Panel
          title="Stock texts"
          beside={
            <Button
              size="compact-sm"
              variant="default"
              onClick={() => form.insertListItem("stock_texts", { name: "", text: "" })}
            >
              Add a text
            </Button>
          }
        >
          {stock_texts.map(({ name }, index) => (
            <Group key={index} gap={6} align="start" wrap="nowrap">
              <TextInput size="xs" w={180} aria-label="Name" {...form.getInputProps(`stock_texts.${index}.name`)} />
              <Textarea
                size="xs"
                flex={1}
                autosize
                aria-label="Text"
                {...form.getInputProps(`stock_texts.${index}.text`)}
              />
              <CloseButton aria-label={`Remove ${name}`} onClick={() => form.removeListItem("stock_texts", index)} />
            </Group>
          ))}
        </Panel>
      </Form>
    </Box>
  );
}

function Logo({ logo }: { logo: string }) {
  const saving = useMutation({
    mutationFn(file: File | null) {
      if (!file) return unwrap(api.DELETE("/api/reporting/logo/"));
      const form = new FormData();
      form.append("file", file);
      return unwrap(api.PUT("/api/reporting/logo/", { body: { file: "" }, bodySerializer: () => form }));
    },
    onSuccess: keep,
  });
  return (
    <>
      <Group gap="xs">
        {logo && <img src={logo} alt="Logo" style={{ maxHeight: 44, maxWidth: 180, background: "white" }} />}
        <FileButton accept="image/png,image/jpeg" onChange={(file) => file && saving.mutate(file)}>
          {(props) => (
            <Button size="compact-sm" variant="default" loading={saving.isPending} {...props}>
              {logo ? "Replace the logo" : "Add a logo"}
            </Button>
          )}
        </FileButton>
        {logo && <CloseButton aria-label="Remove the logo" onClick={() => saving.mutate(null)} />}
      </Group>
      {saving.error && <Problem error={saving.error} />}
    </>
  );
}

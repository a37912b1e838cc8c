import { Checkbox, Group, NumberInput, Select, SimpleGrid, Text, TextInput } from "@mantine/core";
import { useForm } from "@mantine/form";
import { useDebouncedValue } from "@mantine/hooks";
import { useQuery } from "@tanstack/react-query";
import { useNavigate } from "react-router";

import { api, type Schemas, unwrap } from "../api/client";
import { Caution, Hint } from "../datasets/parts";
import { Form } from "../shell/Form";
import { Problem } from "../shell/Problem";
import { choices, counted } from "../shell/words";
import { VersionSelect } from "./parts";
import { backbonesQuery, estimateQuery } from "./queries";
import { duration, HELD_OUT } from "./words";

const FEATURES = {
  c1: "c1: band profile",
  c2: "c2: standardised band profile",
  c3: "c3: size, band and width profiles",
  c4: "c4: size alone",
};
const GROUPINGS = { 1: "1–7, 8–15, the rest", 2: "1–5, 6–15 with X, the rest" };
const NUMBERS = {
  minutes: "Minutes a network",
  epochs: "Epochs",
  members: "Classifiers",
  hidden: "Hidden units",
  seed: "Seed",
};
const SWITCHES = {
  segmentation: "Train segmentation too",
  from_imagenet: "Start from ImageNet, not the live model",
  studies: "Also sweep the hidden size and compare other classifiers",
};
const OPTIONS = {
  minutes: "",
  epochs: "",
  members: 1,
  hidden: "",
  seed: 0,
  backbone: "",
  features: "c3",
  grouping: "2",
  segmentation: false,
  from_imagenet: false,
  studies: false,
};

interface Props {
  version: number;
  recipes: Schemas["RecipeOffer"][];
  onCancel: () => void;
}

export function RunForm({ version, recipes, onCancel }: Props) {
  const navigate = useNavigate();
  const backbones = useQuery(backbonesQuery).data ?? [];
  const form = useForm({
    initialValues: {
      version: String(version),
      offer: "default",
      recipe: "default",
      held_out: "test" as Schemas["HeldOutEnum"],
      name: "",
      backbone_file: null as string | null,
      options: OPTIONS,
    },
  });
  const { values } = form;
  const offer = recipes.find(({ name }) => name === values.offer);
  const heeds = (option: string) => !!offer?.options.includes(option);
  const downloads = heeds("backbone") || (heeds("from_imagenet") && values.options.from_imagenet);
  const plan = {
    version: Number(values.version),
    recipe: values.recipe,
    held_out: values.held_out,
    options: Object.fromEntries(Object.entries(values.options).filter(([name, value]) => heeds(name) && value !== "")),
  };
  const start = async () => {
    const file = downloads && values.backbone_file ? Number(values.backbone_file) : null;
    const run = await unwrap(api.POST("/api/runs/", { body: { ...plan, name: values.name, backbone_file: file } }));
    await navigate(`/runs/${run.id}`);
  };
  const option = (name: string) => form.getInputProps(`options.${name}`);
  return (
    <Form form={form} submit={start} action="Train" onCancel={onCancel}>
      <SimpleGrid cols={2}>
        <VersionSelect {...form.getInputProps("version")} />
        <Select label="Judge on" data={choices(HELD_OUT)} allowDeselect={false} {...form.getInputProps("held_out")} />
      </SimpleGrid>
      <Select
        label="Recipe"
        description={offer?.description}
        inputWrapperOrder={["label", "input", "description"]}
        data={recipes.map(({ name, title }) => ({ value: name, label: title }))}
        allowDeselect={false}
        value={values.offer}
        onChange={(name) => name && form.setValues({ offer: name, recipe: name })}
      />
      {heeds("backbone") && (
        <SimpleGrid cols={2}>
          <TextInput
            label="Ensemble"
            description="None(n), CDA(n), CDAst8(n), STR(n), FT(n)"
            required
            {...form.getInputProps("recipe")}
          />
          <TextInput
            label="Backbone"
            description="Any name that timm knows"
            placeholder="The recipe's own"
            {...option("backbone")}
          />
        </SimpleGrid>
      )}
      {heeds("features") && (
        <SimpleGrid cols={2}>
          <Select label="Feature set" data={choices(FEATURES)} allowDeselect={false} {...option("features")} />
          <Select label="Size groups" data={choices(GROUPINGS)} allowDeselect={false} {...option("grouping")} />
        </SimpleGrid>
      )}
      <Group grow align="start">
        {Object.entries(NUMBERS).map(
          ([name, label]) =>
            heeds(name) && (
              <NumberInput
                key={name}
                label={label}
                placeholder="As the recipe"
                allowNegative={false}
                allowDecimal={name === "minutes" || name === "epochs"}
                hideControls
                {...option(name)}
              />
            ),
        )}
      </Group>
      <Group gap="lg">
        {Object.entries(SWITCHES).map(
          ([name, label]) =>
            heeds(name) && (
              <Checkbox key={name} label={label} {...form.getInputProps(`options.${name}`, { type: "checkbox" })} />
            ),
        )}
      </Group>
      <Group grow align="start">
        <TextInput label="Name" placeholder="After the recipe and data set" {...form.getInputProps("name")} />
        {downloads && (
          <Select
            label="ImageNet weights"
            placeholder="Download from huggingface.co"
            data={backbones.map(({ id, name, digest }) => ({
              value: String(id),
              label: `${name} (${digest.slice(0, 8)})`,
            }))}
            nothingFoundMessage="Add a file under Backbone weights."
            clearable
            {...form.getInputProps("backbone_file")}
          />
        )}
      </Group>
      <Estimate of={JSON.stringify(plan)} />
    </Form>
  );
}

/** The plan comes as text, so that it changes only when its content does. */
function Estimate({ of }: { of: string }) {
  const [settled] = useDebouncedValue(of, 300);
  const { data, error } = useQuery(estimateQuery(JSON.parse(settled) as Schemas["RunPlanRequest"]));
  if (error) return <Problem error={error} />;
  if (!data) return <Hint>Estimating the time…</Hint>;
  return (
    <>
      {data.cautions.map((text) => (
        <Caution key={text}>{text}</Caution>
      ))}
      <Text size="sm" role="status">
        <b>About {duration(data.seconds)}</b> for {counted(data.networks, "network")}, on one worker with{" "}
        {data.gpu ? "a GPU" : `${counted(data.cores, "core")} and no GPU`}.
      </Text>
    </>
  );
}

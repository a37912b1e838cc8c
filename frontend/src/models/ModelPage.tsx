import { Button, Code, SimpleGrid, Table } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { useNavigate, useParams } from "react-router";

import { useMe } from "../account/me";
import { api, hasStatus, unwrap } from "../api/client";
import { Section, Working } from "../datasets/parts";
import { at } from "../datasets/queries";
import { Confirm } from "../shell/Confirm";
import { NotFound } from "../shell/NotFound";
import { Page } from "../shell/Page";
import { Pending } from "../shell/Pending";
import { counted, moment } from "../shell/words";
import { Facts, ModelLink, useVersions, VersionLink } from "../training/parts";
import { megabytes } from "../training/words";
import { Comparisons } from "./Comparisons";
import { ModelState, ORIGINS } from "./ModelState";
import { Promote } from "./Promote";
import { type Model, modelListQuery, modelQuery } from "./queries";

export function ModelPage() {
  const query = useQuery(modelQuery(Number(useParams().modelId)));
  const [deleting, setDeleting] = useState(false);
  const navigate = useNavigate();
  const isAdmin = useMe().role === "admin";
  if (hasStatus(query.error, 404)) return <NotFound />;
  if (!query.data) return <Pending query={query} />;

  const model = query.data;
  const remove = async () => {
    await unwrap(api.DELETE("/api/models/{id}/", at(model.id)));
    await navigate("/models");
  };
  return (
    <Page
      title={model.name}
      beside={<ModelState of={model} />}
      actions={
        isAdmin && (
          <>
            {!model.live && model.origin !== "bundled" && (
              <Button variant="default" onClick={() => setDeleting(true)}>
                Delete
              </Button>
            )}
            {model.usable && (
              <Button variant="default" component="a" href={`/api/models/${model.id}/export/`} download>
                Export
              </Button>
            )}
            {model.usable && !model.live && <Promote key={model.id} model={model} />}
          </>
        )
      }
    >
      <Working on={{ ...model, done: 0, total: 0 }} doing="Trying it on a test cell" />
      {model.usable && <Comparisons model={model} canAsk={isAdmin && !model.live} />}
      {model.digest && (
        <SimpleGrid cols={{ base: 1, md: 2 }}>
          <Lineage model={model} />
          <Section title="Networks">
            <Table
              className="list"
              verticalSpacing={4}
              data={{
                head: ["Name", "Kind", "Backbone"],
                body: model.networks.map(({ name, kind, backbone }) => [name, kind, backbone]),
              }}
            />
          </Section>
        </SimpleGrid>
      )}
      {deleting && (
        <Confirm title="Delete this model?" action="Delete model" run={remove} onClose={() => setDeleting(false)}>
          Its weights and comparisons are deleted. A model that has been live is kept for good.
        </Confirm>
      )}
    </Page>
  );
}

/** An imported model's lineage can hold anything, so every value is made into text. */
function Lineage({ model }: { model: Model }) {
  const models = useQuery(modelListQuery).data;
  const { dataset, data, recipe, options, seed, code, base, joined } = model.lineage;
  const version = useVersions()?.find(({ digest }) => digest === dataset);
  const text = (value: unknown) => (typeof value === "string" ? value : JSON.stringify(value));
  const hash = (value: unknown) => value !== undefined && <Code title={text(value)}>{text(value).slice(0, 12)}</Code>;
  const named = (digest: unknown) => {
    const found = models?.find((each) => each.digest === digest);
    return found ? <ModelLink of={found} /> : hash(digest);
  };
  const chosen = Object.entries(options ?? {}).filter(([name, value]) => value && name !== "seed");
  return (
    <Section title="Lineage">
      <Facts
        of={{
          Origin: `${ORIGINS[model.origin]}, ${moment(model.created_at)}`,
          "Data set": version && <VersionLink of={version} />,
          "Data set hash": hash(dataset ?? data),
          Recipe: text((recipe as { name?: unknown } | null)?.name ?? recipe),
          Options: chosen.map(([name, value]) => (value === true ? name : `${name} ${text(value)}`)).join(", "),
          Seed: text(seed),
          "Karyo version": text(code),
          "Built on": named(base),
          "Joined from": Array.isArray(joined) && joined.map((each, at) => <div key={at}>{named(each)}</div>),
          "Has seen": counted(model.images, "image"),
          Weights: (
            <>
              {hash(model.digest)} {megabytes(model.size)}
            </>
          ),
        }}
      />
    </Section>
  );
}

import { Tabs } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { useNavigate, useParams } from "react-router";

import { useMe } from "../../account/me";
import { NotFound } from "../../shell/NotFound";
import { Page } from "../../shell/Page";
import { Pending } from "../../shell/Pending";
import { reportingQuery } from "../queries";
import { FormatForm } from "./FormatForm";
import { Profiles } from "./Profiles";

export function ReportingPage() {
  const { tab = "profiles" } = useParams();
  const navigate = useNavigate();
  const query = useQuery(reportingQuery);
  const me = useMe();
  if (me.role !== "admin") return <NotFound />;
  if (!query.data) return <Pending query={query} />;
  return (
    <Page title="Reporting">
      <Tabs value={tab} onChange={(next) => void navigate(`/reporting/${next}`)}>
        <Tabs.List mb="md">
          <Tabs.Tab value="profiles">Profiles</Tabs.Tab>
          <Tabs.Tab value="format">Report format and sign-off</Tabs.Tab>
        </Tabs.List>
        <Tabs.Panel value="profiles">
          <Profiles />
        </Tabs.Panel>
        <Tabs.Panel value="format">
          <FormatForm reporting={query.data} />
        </Tabs.Panel>
      </Tabs>
    </Page>
  );
}

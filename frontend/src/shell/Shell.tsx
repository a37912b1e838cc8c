import "./shell.css";

import { Anchor, Group, Text } from "@mantine/core";
import { Link, Outlet, useLocation } from "react-router";

import { AccountMenu } from "../account/AccountMenu";
import { useMe } from "../account/me";
import { Stalled } from "../system/Stalled";
import { Logo } from "./Logo";
import { ThemeSwitch } from "./ThemeSwitch";

/** The frame of every page but the cell screen, which needs the whole window. */
export function Shell() {
  const me = useMe();
  const { pathname } = useLocation();
  const tab = (to: string, label: string, current: boolean) => (
    <Link className="shell-tab" to={to} aria-current={current ? "page" : undefined}>
      {label}
    </Link>
  );
  return (
    <>
      <Group component="header" className="shell-header" pl="lg" pr="xs" gap="xs" wrap="nowrap">
        <Anchor component={Link} to="/" c="inherit" underline="never" mr="md">
          <Logo size={22} />
        </Anchor>
        <Group component="nav" h="100%" gap={0} wrap="nowrap" mr="auto">
          {tab("/", "Cases", pathname === "/" || /^\/(cases|inbox)/.test(pathname))}
          {tab("/dashboard", "Dashboard", pathname === "/dashboard")}
          {tab("/datasets", "Data sets", /^\/(datasets|versions|imports)/.test(pathname))}
          {tab("/training", "Training", /^\/(training|runs)/.test(pathname))}
          {tab("/models", "Models", pathname.startsWith("/models"))}
          {me.role === "admin" && tab("/reporting", "Reporting", pathname.startsWith("/reporting"))}
          {me.role === "admin" && tab("/audit", "Audit", pathname === "/audit")}
          {me.role === "admin" && tab("/members", "Members", pathname === "/members")}
          {me.role === "admin" && tab("/system", "System", pathname === "/system")}
        </Group>
        <Text size="sm" c="dimmed" truncate visibleFrom="sm">
          {me.lab_name}
        </Text>
        <AccountMenu />
        <ThemeSwitch />
      </Group>
      <main className="shell-main">
        <Stalled />
        <Outlet />
      </main>
    </>
  );
}

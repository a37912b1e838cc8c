import { Button, Menu, Modal } from "@mantine/core";
import { IconChevronDown, IconKey, IconLock, IconLogout, IconShieldLock } from "@tabler/icons-react";
import { useState } from "react";
import { Link } from "react-router";

import { complain } from "../shell/Problem";
import { signOut, useMe } from "./me";
import { PasswordForm } from "./PasswordForm";
import { TwoFactor } from "./TwoFactor";

export function AccountMenu() {
  const me = useMe();
  const [dialog, setDialog] = useState<"password" | "two-factor">();
  const close = () => setDialog(undefined);
  return (
    <>
      <Menu position="bottom-end" width={220}>
        <Menu.Target>
          <Button variant="subtle" color="gray" c="inherit" maw={240} rightSection={<IconChevronDown size={14} />}>
            {me.name}
          </Button>
        </Menu.Target>
        <Menu.Dropdown>
          <Menu.Label>
            {me.username} · {me.role}
          </Menu.Label>
          <Menu.Item leftSection={<IconLock size={16} />} onClick={() => setDialog("password")}>
            Change password
          </Menu.Item>
          <Menu.Item leftSection={<IconShieldLock size={16} />} onClick={() => setDialog("two-factor")}>
            Two-factor sign-in
          </Menu.Item>
          <Menu.Item leftSection={<IconKey size={16} />} component={Link} to="/tokens">
            API tokens
          </Menu.Item>
          <Menu.Divider />
          <Menu.Item leftSection={<IconLogout size={16} />} onClick={() => void signOut().catch(complain)}>
            Sign out
          </Menu.Item>
        </Menu.Dropdown>
      </Menu>
      <Modal opened={dialog === "password"} onClose={close} title="Change password" size="sm">
        <PasswordForm onClose={close} />
      </Modal>
      {dialog === "two-factor" && (
        <Modal opened onClose={close} title="Two-factor sign-in" closeOnClickOutside={false}>
          <TwoFactor onClose={close} />
        </Modal>
      )}
    </>
  );
}

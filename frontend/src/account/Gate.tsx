import { useQuery } from "@tanstack/react-query";
import { Outlet } from "react-router";

import { hasStatus } from "../api/client";
import { Pending } from "../shell/Pending";
import { ExpiredLogin } from "./ExpiredLogin";
import { meQuery } from "./me";
import { SignInPage } from "./SignInPage";

/** Shows the sign-in page in place of any address. Once passed, it stays open, so that an expired login loses nothing. */
export function Gate() {
  const me = useQuery(meQuery);
  if (me.data) {
    return (
      <>
        <Outlet />
        <ExpiredLogin />
      </>
    );
  }
  return hasStatus(me.error, 401) ? <SignInPage /> : <Pending query={me} />;
}

/* TCP has no SO_PEERCRED, so the client's socket is looked up as sock_diag(7) describes. */
#include "web/server/peer.h"

#include <linux/inet_diag.h>
#include <linux/netlink.h>
#include <linux/sock_diag.h>
#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

bool peer_is_own_user(int connection)
{
    struct sockaddr_in ours = {0};
    struct sockaddr_in theirs = {0};
    if (getsockname(connection, (struct sockaddr *)&ours, &(socklen_t){sizeof ours}) != 0 ||
        getpeername(connection, (struct sockaddr *)&theirs, &(socklen_t){sizeof theirs}) != 0 ||
        theirs.sin_family != AF_INET)
        return false;
    struct {
        struct nlmsghdr header;
        struct inet_diag_req_v2 body;
    } request = {{.nlmsg_len = sizeof request,
                  .nlmsg_type = SOCK_DIAG_BY_FAMILY,
                  .nlmsg_flags = NLM_F_REQUEST},
                 {.sdiag_family = AF_INET,
                  .sdiag_protocol = IPPROTO_TCP,
                  .idiag_states = ~0U,
                  .id = {.idiag_sport = theirs.sin_port,
                         .idiag_dport = ours.sin_port,
                         .idiag_src = {theirs.sin_addr.s_addr},
                         .idiag_dst = {ours.sin_addr.s_addr},
                         .idiag_cookie = {INET_DIAG_NOCOOKIE, INET_DIAG_NOCOOKIE}}}};
    struct {
        struct nlmsghdr header;
        struct inet_diag_msg body;
    } reply = {0};
    int kernel = socket(AF_NETLINK, SOCK_DGRAM | SOCK_CLOEXEC, NETLINK_SOCK_DIAG);
    if (kernel < 0)
        return false;
    bool has_reply = send(kernel, &request, sizeof request, 0) == sizeof request &&
                     recv(kernel, &reply, sizeof reply, MSG_DONTWAIT) == sizeof reply &&
                     reply.header.nlmsg_type == SOCK_DIAG_BY_FAMILY;
    close(kernel);
    /* A socket that its program has closed has no inode, and passes for root's. */
    return has_reply && reply.body.id.idiag_dport == ours.sin_port && reply.body.idiag_inode &&
           reply.body.idiag_uid == geteuid();
}

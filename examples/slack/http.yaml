# A Slack app that posts clicks to approvald. Put your own host in request_url. See docs/guides/slack.md.
display_information:
  name: approvald
  description: Asks people to approve what AI agents want to do
features:
  app_home:
    messages_tab_enabled: true
    messages_tab_read_only_enabled: true
  bot_user:
    display_name: approvald
oauth_config:
  scopes:
    bot:
      - chat:write
settings:
  interactivity:
    is_enabled: true
    request_url: https://approvals.example.com/slack/interactions
  socket_mode_enabled: false
  token_rotation_enabled: false

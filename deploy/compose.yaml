# Three nodes and three NATS servers on one machine, to try a cluster and its deploys.
# In this folder, with the variables that it asks for in .env: docker compose up --build
name: tandem

x-node: &node
  build: {context: .., dockerfile: deploy/Dockerfile}
  restart: unless-stopped
  # Longer than drain_timeout, so that rooms are handed over before the kill.
  stop_grace_period: 30s
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  depends_on: [nats1, nats2, nats3]

x-settings: &settings
  TANDEM_NATS: nats://tandem:${NATS_PASSWORD}@nats1,nats://tandem:${NATS_PASSWORD}@nats2,nats://tandem:${NATS_PASSWORD}@nats3
  TANDEM_NATS_REPLICAS: "3"
  TANDEM_ADMIN_TOKEN: ${ADMIN_TOKEN:?set it to a long secret, as from openssl rand -hex 32}

x-nats: &nats
  image: nats:2.15
  command: [--config, /etc/nats.conf]
  restart: unless-stopped

x-nats-settings: &nats-settings
  # The inner quotes keep NATS from reading it as a number.
  NATS_PASSWORD: '"${NATS_PASSWORD:?set it to letters and digits, as from openssl rand -hex 16}"'

services:
  node1:
    <<: *node
    environment:
      <<: *settings
      TANDEM_PUBLIC_ADDRESS: ${PUBLIC_HOST:?set it to the name or address at which players reach this machine}:7777
    ports: ["7777:7777/udp", "7777:7777/tcp"]
    volumes: ["node1:/data"]
  node2:
    <<: *node
    environment:
      <<: *settings
      TANDEM_PUBLIC_ADDRESS: ${PUBLIC_HOST}:7778
    ports: ["7778:7777/udp", "7778:7777/tcp"]
    volumes: ["node2:/data"]
  node3:
    <<: *node
    environment:
      <<: *settings
      TANDEM_PUBLIC_ADDRESS: ${PUBLIC_HOST}:7779
    ports: ["7779:7777/udp", "7779:7777/tcp"]
    volumes: ["node3:/data"]
  nats1:
    <<: *nats
    environment: {<<: *nats-settings, NATS_NAME: nats1}
    volumes: ["./nats.conf:/etc/nats.conf:ro", "nats1:/data"]
  nats2:
    <<: *nats
    environment: {<<: *nats-settings, NATS_NAME: nats2}
    volumes: ["./nats.conf:/etc/nats.conf:ro", "nats2:/data"]
  nats3:
    <<: *nats
    environment: {<<: *nats-settings, NATS_NAME: nats3}
    volumes: ["./nats.conf:/etc/nats.conf:ro", "nats3:/data"]

volumes: {node1: {}, node2: {}, node3: {}, nats1: {}, nats2: {}, nats3: {}}

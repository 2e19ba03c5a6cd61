import {
  BoxGeometry,
  type BufferGeometry,
  Color,
  CylinderGeometry,
  DirectionalLight,
  HemisphereLight,
  Mesh,
  MeshLambertMaterial,
  OctahedronGeometry,
  OrthographicCamera,
  type Quaternion,
  Scene,
  SphereGeometry,
  TorusGeometry,
  Vector3,
  WebGLRenderer,
} from 'three';
import type { SourceNode } from '../../tools/sources';
import type { Layout } from './layout';
import type { Palette } from './palette';
import type { Size, ProjectedNode } from './projection';
import { unloading } from './unloading';

export interface Frame extends Size {
  pixelRatio: number;
  spots: ProjectedNode[];
  links: Layout['links'];
  view: Quaternion;
  palette: Palette;
  focus?: string;
}

/** A browser allows only a few WebGL contexts. All graphs borrow this one, and keep a copy of their picture. */
let shared: SceneRenderer | undefined;
let idleTimer = 0;
const IDLE_MS = 60_000;

/** The frame, on a canvas that is valid until the next call. Throws where there is no WebGL. */
export function render(frame: Frame): HTMLCanvasElement {
  if (shared?.isLost()) release();
  shared ??= new SceneRenderer();
  // The context is released when idle.
  window.clearTimeout(idleTimer);
  idleTimer = window.setTimeout(release, IDLE_MS);
  return shared.render(frame);
}

function release(): void {
  window.clearTimeout(idleTimer);
  shared?.dispose();
  shared = undefined;
}

unloading.subscribe(release);

const DEPTH = 200;
/** A smaller sphere looks as round with a tenth of the triangles, which counts where there are hundreds. */
const SMALL_SPHERE_RADIUS = 5;
const UP = new Vector3(0, 1, 0);

class SceneRenderer {
  private readonly renderer = new WebGLRenderer({ antialias: true, alpha: true, powerPreference: 'low-power' });
  private readonly scene = new Scene();
  private readonly camera = new OrthographicCamera(0, 1, 0, -1, -2 * DEPTH, 2 * DEPTH);
  private readonly meshes: Mesh<BufferGeometry, MeshLambertMaterial>[] = [];
  private used = 0;
  private readonly cylinder = new CylinderGeometry(1, 1, 1, 6, 1, true);
  private readonly smallSphere = new SphereGeometry(1, 10, 6);
  private readonly shapes: Record<SourceNode['kind'], BufferGeometry> = {
    note: new SphereGeometry(1, 28, 18),
    pdf: new BoxGeometry(1.4, 1.4, 1.4).rotateX(0.5).rotateY(0.6),
    file: new BoxGeometry(1.4, 1.4, 1.4).rotateX(0.5).rotateY(0.6),
    tag: new OctahedronGeometry(1.25).rotateY(0.4),
    unresolved: new TorusGeometry(0.85, 0.26, 10, 28),
  };

  constructor() {
    const key = new DirectionalLight(0xffffff, 1.9);
    key.position.set(-0.6, 0.8, 0.9);
    this.scene.add(key, new HemisphereLight(0xffffff, 0xa0a0a0, 2));
  }

  isLost(): boolean {
    return this.renderer.getContext().isContextLost();
  }

  dispose(): void {
    this.renderer.dispose();
    if (!this.isLost()) this.renderer.forceContextLoss();
  }

  render(frame: Frame): HTMLCanvasElement {
    const { renderer, camera } = this;
    const [width, height] = [Math.round(frame.width * frame.pixelRatio), Math.round(frame.height * frame.pixelRatio)];
    const canvas = renderer.domElement;
    if (canvas.width !== width || canvas.height !== height) renderer.setSize(width, height, false);
    camera.right = frame.width;
    camera.bottom = -frame.height;
    camera.updateProjectionMatrix();

    this.used = 0;
    for (const spot of frame.spots) this.addNode(spot, frame);
    for (const { source, target } of frame.links) {
      const [from, to] = [frame.spots[source], frame.spots[target]];
      if (from && to) this.addEdge(from, to, frame);
    }
    for (const [index, mesh] of this.meshes.entries()) mesh.visible = index < this.used;
    renderer.render(this.scene, camera);
    return canvas;
  }

  private addNode(spot: ProjectedNode, { palette, view, spots }: Frame): void {
    const { node, depth, dimmed, radius } = spot;
    const merelyFound = !spot.cited && !spot.onPath && spots.some(({ cited }) => cited);
    const haze = dimmed ? 0.85 : (merelyFound ? 0.35 : 0) + 0.4 * (1 - depth) ** 2;
    const shape = node.kind === 'note' && radius < SMALL_SPHERE_RADIUS ? this.smallSphere : this.shapes[node.kind];
    const mesh = this.take(shape, palette[node.why.match], haze, palette);
    mesh.position.copy(positionOf(spot));
    mesh.scale.setScalar(radius);
    // A ring always faces the eye: edge on, it would vanish.
    if (node.kind === 'unresolved') mesh.quaternion.identity();
    else mesh.quaternion.copy(view);
  }

  private addEdge(from: ProjectedNode, to: ProjectedNode, { palette, focus }: Frame): void {
    const touching = from.dimmed || to.dimmed ? undefined : [from, to].find(({ node }) => node.id === focus);
    const lit = touching ?? (from.onPath && to.onPath ? from : undefined);
    const haze = lit ? 0 : from.dimmed || to.dimmed ? 0.9 : 0.65 - 0.3 * (from.depth + to.depth);
    const mesh = this.take(this.cylinder, lit ? palette[lit.node.why.match] : palette.line, haze, palette);
    const direction = positionOf(to).sub(positionOf(from));
    const thickness = lit ? 0.9 : 0.6;
    mesh.position.copy(positionOf(from)).addScaledVector(direction, 0.5);
    mesh.scale.set(thickness, direction.length(), thickness);
    mesh.quaternion.setFromUnitVectors(UP, direction.normalize());
  }

  /** The next mesh of the pool. `haze` fades it into the background, which is what conveys distance. */
  private take(geometry: BufferGeometry, colour: string, haze: number, { background }: Palette): Mesh {
    const mesh = (this.meshes[this.used++] ??= new Mesh(geometry, new MeshLambertMaterial()));
    if (!mesh.parent) this.scene.add(mesh);
    mesh.geometry = geometry;
    mesh.material.color.set(colour).multiplyScalar(1 - haze);
    mesh.material.emissive.copy(new Color(background)).multiplyScalar(haze);
    return mesh;
  }
}

const positionOf = ({ x, y, depth }: ProjectedNode): Vector3 => new Vector3(x, -y, depth * DEPTH);
